import { beforeAll, describe, expect, test } from 'vitest';
import { z } from 'zod';
import { configSchema } from '#server/config/schema.ts';
import { runCli } from '#test/cli.ts';
import { openApiOf } from '../../scripts/openapi.ts';
import { commandBreaks, commandsOf } from './commands.ts';
import { recorded, RELEASES } from './recorded.ts';
import { bare, routeBreaks, routesOf, schemaBreaks } from './schemas.ts';

let commands;
beforeAll(async () => void (commands = await commandsOf(runCli)), 60_000);

describe.each(RELEASES)('what was written against %s keeps working', (release) => {
  test('routes', () => {
    expect(routeBreaks(recorded(release, 'routes'), routesOf(openApiOf('')))).toEqual([]);
  });

  test('commands', () => {
    expect(commandBreaks(recorded(release, 'commands'), commands)).toEqual([]);
  });

  test('config files', () => {
    const today = bare(z.toJSONSchema(configSchema, { io: 'input' }));
    expect(schemaBreaks(recorded(release, 'config'), today, 'input', 'config')).toEqual([]);
  });
});

describe('the comparison', () => {
  const text = z.string();
  const event = (type) => z.object({ type: z.literal(type) });
  const one = z.object({ a: text });
  const maybe = one.partial();

  test.each([
    ['a field goes', one, z.object({}), ['x.a is gone'], ['x.a is gone']],
    ['an optional field comes', one, one.extend({ b: text.optional() }), [], []],
    ['a required field comes', one, one.extend({ b: text }), ['x.b is now required'], []],
    ['a field becomes required', maybe, one, ['x.a is now required'], []],
    ['a field becomes optional', one, maybe, [], ['x.a is now optional']],
    ['a type is added', text, text.nullable(), [], ['x may now be of type null']],
    ['an enum loses a value', z.enum(['a', 'b']), z.enum(['a']), ['x lost "b"'], ['x lost "b"']],
    ['an enum gains a value', z.enum(['a']), z.enum(['a', 'b']), [], []],
    ['a text becomes an enum', text, z.enum(['a']), ['x lost the type string'], []],
    ['an item gets a bound', z.array(text), z.array(text.max(3)), ['x[] is narrower: maxLength is 3'], []],
    ['unknown keys are refused', one, one.strict(), ['x is narrower: additionalProperties is false'], []],
    ['an event comes', event('a'), z.union([event('b'), event('a')]), [], []],
    [
      'an event goes',
      z.union([event('a'), event('b')]),
      event('a'),
      ['x.type lost "b"'],
      ['x.type lost "b"'],
    ],
  ])('when %s', (_, before, after, input, reply) => {
    const [old, now] = [before, after].map((schema) => z.toJSONSchema(schema, { io: 'input' }));
    expect(schemaBreaks(old, now, 'input', 'x')).toEqual(input);
    expect(schemaBreaks(old, now, 'reply', 'x')).toEqual(reply);
  });
});
