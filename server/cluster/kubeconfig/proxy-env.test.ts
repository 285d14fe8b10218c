import { expect, test } from 'vitest';
import { proxyFromEnvironment } from './proxy-env.ts';

test.for([
  ['api.example.com', '', true],
  ['api.example.com', '*', false],
  ['api.example.com', 'other.com, Example.com', false],
  ['api.example.com', '.example.com', false],
  ['api.example.com', '*.example.com', false],
  ['example.com', '.example.com', true],
  ['myexample.com', 'example.com', true],
  ['example.com', 'example.com:443', false],
  ['example.com:6443', 'example.com:443', true],
  ['10.1.2.3:6443', '10.0.0.0/8', false],
  ['10.1.2.3:6443', '10.0.0.0/16,10.0.0.0/99,::/0', true],
  ['10.1.2.3:6443', '10.1.2.3:6443', false],
  ['[fd00::1]', 'fd00::/8', false],
  ['[fd00::1]', '[fd00::1]:443', false],
  ['[fd00::1]', 'fd00::2', true],
  ['localhost:6443', '', false],
])('%s with NO_PROXY=%s goes through the proxy: %s', ([host, NO_PROXY, proxied]) => {
  const proxy = proxyFromEnvironment(new URL(`https://${host}`), { https_proxy: 'proxy:3128', NO_PROXY });
  expect(proxy).toBe(proxied ? 'http://proxy:3128' : undefined);
});
