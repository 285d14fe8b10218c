import { expect, test } from './fixtures.ts';

test("the sandbox's samples lead to their source with no setup", async ({ page }) => {
  const token = process.env.KADASTRE_E2E_LINK!.split('#token=')[1];
  async function originOf(kind, name, pointer) {
    const response = await page.request.get('/api/v1/contexts/sandbox/object/source', {
      params: { apiVersion: 'apps/v1', kind, namespace: 'shop', name },
      headers: { authorization: `Bearer ${token}` },
    });
    await expect(response).toBeOK();
    const { fields, commits } = await response.json();
    const field = fields.find((each) => each.pointer === pointer);
    return { ...field, ...commits[field.commit] };
  }
  expect(await originOf('Deployment', 'checkout', '/spec/template/spec/containers/0/image')).toMatchObject({
    file: 'apps/prod/kustomization.yaml',
    line: 9,
    author: 'Kadastre sandbox',
    subject: 'Release checkout 2.4.0',
  });
  expect(await originOf('StatefulSet', 'cart-cache', '/spec/replicas')).toMatchObject({
    valuesKey: 'replicaCount',
  });
});
