import { type JsonObject, stringAt } from '#core/json/value.ts';
import { refOf } from '#core/object/identity.ts';
import { Unrenderable } from '#core/source/unrenderable.ts';

/** "name", or "namespace_name" for an Application outside Argo CD's own namespace. */
export function instanceOf(app: JsonObject): string {
  const { name, namespace } = refOf(app);
  const own = stringAt(app, 'status', 'controllerNamespace') ?? namespace;
  return namespace === own ? name : `${namespace}_${name}`;
}

/** Fills in the variables that Argo CD offers to the settings of a source, such as `$ARGOCD_APP_NAME`. */
export function expandVariables(text: string, app: JsonObject, source: JsonObject): string {
  const variables = new Map([
    ['ARGOCD_APP_NAME', instanceOf(app)],
    ['ARGOCD_APP_NAMESPACE', stringAt(app, 'spec', 'destination', 'namespace')],
    ['ARGOCD_APP_PROJECT_NAME', stringAt(app, 'spec', 'project')],
    ['ARGOCD_APP_SOURCE_PATH', stringAt(source, 'path')],
    ['ARGOCD_APP_SOURCE_REPO_URL', stringAt(source, 'repoURL')],
    ['ARGOCD_APP_SOURCE_TARGET_REVISION', stringAt(source, 'targetRevision')],
    ['$', '$'],
  ]);
  return text.replaceAll(/\$(?:\{(\w+)\}|(\w+|\$))/g, (_, braced?: string, bare?: string) => {
    const name = braced ?? bare ?? '';
    if (!/^(ARGOCD_APP_REVISION|KUBE_)/.test(name)) return variables.get(name) ?? '';
    throw new Unrenderable(
      'invalid',
      `This Application uses $${name}, which Kadastre cannot fill in. See what it sets with \`argocd app manifests\`.`,
    );
  });
}
