import { expect, test } from 'vitest';
import { forgeLink, pullRequestLink } from './forge.ts';

test.for([
  ['git@github.com:ops/fleet.git', 'https://github.com/ops/fleet/blob/abc/prod/a%20%23.yaml'],
  ['https://secret@gitlab.com/a/b', 'https://gitlab.com/a/b/-/blob/abc/prod/a%20%23.yaml'],
  [
    'git@ssh.dev.azure.com:v3/o/p/r',
    'https://dev.azure.com/o/p/_git/r?version=GCabc&path=/prod/a%20%23.yaml',
  ],
  ['file:///srv/fleet', undefined],
  ['javascript://git.test/a', undefined],
])('a file of %s is at %s', ([url, link]) => {
  expect(forgeLink(url, 'abc', 'prod/a #.yaml')).toBe(link);
});

test.for([
  ['git@github.com:ops/fleet.git', 'https://github.com/ops/fleet/compare/main...fix/a%26b%23?expand=1'],
  [
    'https://secret@gitlab.example.com/a/b/c.git',
    'https://gitlab.example.com/a/b/c/-/merge_requests/new?merge_request%5Bsource_branch%5D=fix/a%26b%23&merge_request%5Btarget_branch%5D=main',
  ],
  ['ssh://git@gitea.test:2222/ops/fleet', 'https://gitea.test/ops/fleet/compare/main...fix/a%26b%23'],
  [
    'http://git.test:3000/ops/fleet.git',
    'http://git.test:3000/ops/fleet/compare/main...fix/a%26b%23?expand=1',
  ],
  [
    'git@bitbucket.org:ops/fleet.git',
    'https://bitbucket.org/ops/fleet/pull-requests/new?source=fix/a%26b%23&dest=main',
  ],
  ...[
    'git@ssh.dev.azure.com:v3/o/p/r',
    'https://o@dev.azure.com/o/p/_git/r',
    'o@vs-ssh.visualstudio.com:v3/o/p/r',
  ].map((url) => [
    url,
    'https://dev.azure.com/o/p/_git/r/pullrequestcreate?sourceRef=fix/a%26b%23&targetRef=main',
  ]),
  ['file:///srv/fleet', undefined],
])('a pull request in %s is opened at %s', ([url, link]) => {
  expect(pullRequestLink(url, 'fix/a&b#', 'main')).toBe(link);
});
