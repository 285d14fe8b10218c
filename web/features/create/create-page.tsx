import { type ReactNode, useRef, useState } from 'react';
import { Link, useNavigate, useSearchParams } from 'react-router';
import type { KindRef } from '#core/api/common.ts';
import type { Resource } from '#core/api/discovery.ts';
import { isFailure, type Problem } from '#core/api/failure.ts';
import type { DraftEvent } from '#core/draft/draft.ts';
import { starterText } from '#core/lifecycle/starter.ts';
import { describeRef } from '#core/object/identity.ts';
import { call } from '#web/api/call.ts';
import { createUrl, listUrl, objectUrl } from '#web/api/links.ts';
import { needsToCreate, usePermission } from '#web/api/permission.ts';
import { useSchemas } from '#web/api/schema.ts';
import { useContextInfo } from '#web/api/session.ts';
import { EncodingCards } from '#web/shared/editing/encoding-cards.tsx';
import { useWrite } from '#web/shared/rights/use-write.ts';
import { WriteButton } from '#web/shared/rights/write-button.tsx';
import { Button } from '#web/ui/button.tsx';
import { lazyWhenIdle } from '#web/ui/lazy-when-idle.tsx';
import type { YamlEditorHandle } from '#web/ui/monaco/yaml-editor.tsx';
import { Notice } from '#web/ui/notice.tsx';
import { PageHeader } from '#web/ui/page-header.tsx';
import { LoadingState } from '#web/ui/state.tsx';
import { toast, toastWarnings } from '#web/ui/toast.tsx';
import styles from './create-page.module.css';

const YamlEditor = lazyWhenIdle(
  async () => (await import('#web/ui/monaco/yaml-editor.tsx')).YamlEditor,
  <LoadingState label="Loading the editor…" />,
);

/** In memory only, since a manifest may hold a Secret's values. */
const unsent = new Map<string, string>();

addEventListener('beforeunload', (event) => {
  if (unsent.size > 0) event.preventDefault();
});

interface NewText {
  text: string;
  setText: (text: string) => void;
  forget: () => void;
}

/** The text of a new object, which is still there when the user looks something up and comes back. */
function useNewText(context: string, kind: KindRef): NewText {
  const name = useSearchParams()[0].get('name') ?? undefined;
  const key = createUrl(context, kind, undefined, name);
  const [text, setText] = useState(unsent.get(key) ?? starterText(kind, name));
  return {
    text,
    setText: (typed) => {
      unsent.set(key, typed);
      setText(typed);
    },
    forget: () => void unsent.delete(key),
  };
}

export function CreatePage({
  context,
  resource,
  namespace,
}: {
  context: string;
  resource: Resource;
  namespace?: string;
}): ReactNode {
  const navigate = useNavigate();
  const info = useContextInfo(context);
  const schemaFor = useSchemas(context);
  const editor = useRef<YamlEditorHandle>(null);
  const { text, setText, forget } = useNewText(context, resource);
  // A text that names its own namespace, or another kind, is left for the cluster to judge.
  const asOffered = text.includes(`kind: ${resource.kind}\n`) && !/^\s*namespace:/m.test(text);
  const needs = asOffered ? needsToCreate(resource, namespace ?? info.namespace) : [];
  const { refusal } = usePermission(context, needs);
  const [binary, setBinary] = useState<string[]>([]);
  const [answered, setAnswered] = useState<Problem[]>([]);
  const create = useWrite({
    key: createUrl(context, resource),
    action: `create the ${resource.kind} in ${context}`,
    send: (yaml: string) => call(context, 'POST /object/create', { body: { yaml, namespace, binary } }),
    announce({ ref, warnings }, away) {
      forget();
      const link = away ? { label: 'Open', to: objectUrl(context, ref) } : undefined;
      toast(`Created ${describeRef(ref)} in ${context}.`, 'good', link);
      toastWarnings({ warnings });
    },
    onSuccess: ({ ref }) => void navigate(objectUrl(context, ref), { replace: true }),
    showsFailure: () => true,
  });
  // Line numbers belong to the text that was sent.
  const problems =
    isFailure(create.error) && create.variables === text ? create.error.details.problems : undefined;
  const questions = isFailure(create.error)
    ? (create.error.details.problems?.filter(({ encoding }) => encoding) ?? [])
    : [];
  const unanswered = questions.filter((question) => !answered.includes(question));

  function answer(event: DraftEvent, question: Problem): void {
    if (event.type === 'meant-binary') setBinary([...binary, event.value]);
    if (event.type === 'rewritten') setText(event.text);
    setAnswered([...answered, question]);
    if (unanswered.length === 1) create.reset();
  }

  return (
    <>
      <PageHeader
        title={`New ${resource.kind}`}
        actions={
          <>
            <Button asChild>
              <Link to={listUrl(context, resource, namespace)} onClick={forget}>
                Discard
              </Link>
            </Button>
            <WriteButton
              variant="primary"
              context={context}
              needs={needs}
              action="Create this object"
              busy={create.isPending}
              onWrite={() => create.mutate(text)}
            >
              Create in {context}
            </WriteButton>
          </>
        }
      >
        <p className={styles.about}>
          {refusal && `${refusal} `}
          {resource.namespaced && (
            <>
              It goes into the namespace <strong>{namespace ?? info.namespace}</strong>, unless it names
              another.{' '}
            </>
          )}
          An existing object is never overwritten.
        </p>
      </PageHeader>
      <div className={styles.editor}>
        <YamlEditor
          ref={editor}
          label={`Manifest of the new ${resource.kind}`}
          value={text}
          onChange={setText}
          problems={problems}
          schemaFor={schemaFor}
        />
      </div>
      {create.error && (
        <Notice
          banner
          tone="bad"
          title={isFailure(create.error, 'unavailable') ? 'It may not have been created.' : 'Not created.'}
          className={styles.refusal}
        >
          {unanswered.length > 0 ? (
            <EncodingCards problems={unanswered} draft={{ text }} outdated={false} onAnswer={answer} />
          ) : (
            (problems?.map(({ line, message }, index) => (
              <p key={index} className={styles.problem}>
                {line && (
                  <Button size="small" onClick={() => editor.current?.goToLine(line)}>
                    Line {line}
                  </Button>
                )}
                {message}
              </p>
            )) ?? create.error.message)
          )}
        </Notice>
      )}
    </>
  );
}
