/** Who writes the value. An input may only widen, and a reply may only promise more. */
type Side = 'input' | 'reply';

const LOWER_BOUNDS = ['minimum', 'exclusiveMinimum', 'minLength', 'minItems', 'minProperties'];
const UPPER_BOUNDS = ['maximum', 'exclusiveMaximum', 'maxLength', 'maxItems', 'maxProperties'];
const RULES = ['pattern', 'format', 'multipleOf', 'uniqueItems'];

/** A JSON Schema without its prose, and with each `$ref` replaced by what it names. */
export function bare(schema, named = {}) {
  return JSON.parse(JSON.stringify(schema), (key, value) => {
    if (['description', '$schema'].includes(key) && typeof value === 'string') return undefined;
    return value?.$ref ? bare(named[value.$ref.split('/').at(-1)], named) : value;
  });
}

/** From an OpenAPI document: each route's query, its body, and its reply by media type. */
export function routesOf({ servers, paths, components }) {
  const routes = { failure: { reply: components.responses.Failure.content } };
  for (const [path, { parameters: _context, ...methods }] of Object.entries(paths))
    for (const [method, { parameters, requestBody, responses }] of Object.entries(methods))
      routes[`${method.toUpperCase()} ${servers[0].url}${path}`] = {
        query: {
          type: 'object',
          properties: Object.fromEntries(parameters.map(({ name, schema }) => [name, schema])),
          required: parameters.filter(({ required }) => required).map(({ name }) => name),
        },
        body: requestBody?.content['application/json'].schema,
        reply: responses[200].content,
      };
  return bare(routes, components.schemas);
}

/** What would break a program written against the `released` routes. */
export function routeBreaks(released, today): string[] {
  return Object.entries(released).flatMap(([route, before]) => {
    const now = today[route];
    if (!now) return [`${route} is gone`];
    return [
      ...['query', 'body'].flatMap((part) =>
        schemaBreaks(
          before[part] ?? { type: 'object' },
          now[part] ?? { type: 'object' },
          'input',
          `${route} ${part}`,
        ),
      ),
      ...Object.entries(before.reply).flatMap(([media, { schema }]) =>
        now.reply[media]
          ? schemaBreaks(schema, now.reply[media].schema, 'reply', `${route} reply`)
          : [`${route} no longer replies with ${media}`],
      ),
    ];
  });
}

/** One schema for each member of a union, and for each value of an enum. */
function variantsOf(schema) {
  const { anyOf, oneOf, enum: values, ...rest } = schema;
  if (anyOf ?? oneOf) return (anyOf ?? oneOf).flatMap(variantsOf);
  if (values) return values.map((value) => ({ ...rest, const: value }));
  return [rest.type].flat().map((type) => ({ ...rest, type }));
}

/** A schema without a type allows every type. */
const covers = (wide, narrow) =>
  !wide.type || wide.type === narrow.type || (wide.type === 'number' && narrow.type === 'integer');

export function schemaBreaks(released, today, side: Side, place: string): string[] {
  const [before, now] = [variantsOf(released), variantsOf(today)];
  const newTypes = side === 'reply' ? now.filter((each) => !before.some((old) => covers(old, each))) : [];
  const lost = before.flatMap((old) => {
    const heirs = now.filter((each) => isHeir(old, each, side));
    if (heirs.length === 0)
      return [`${place} lost ${JSON.stringify(old.const) ?? `the type ${old.type ?? 'any'}`}`];
    // Of a union's members, the closest one is the same member.
    return heirs
      .map((heir) => variantBreaks(old, heir, side, place))
      .toSorted((a, b) => a.length - b.length)[0];
  });
  return [
    ...new Set([...lost, ...newTypes.map(({ type = 'any' }) => `${place} may now be of type ${type}`)]),
  ];
}

function isHeir(old, now, side: Side) {
  if (side === 'reply' && !('const' in old)) return covers(old, now);
  return covers(now, old) && (!('const' in now) || now.const === old.const);
}

function variantBreaks(old, now, side: Side, place: string): string[] {
  const fields = Object.entries(old.properties ?? {}).flatMap(([name, schema]) =>
    now.properties?.[name]
      ? schemaBreaks(schema, now.properties[name], side, `${place}.${name}`)
      : [`${place}.${name} is gone`],
  );
  const members = ['items', 'additionalProperties', 'propertyNames'].flatMap((key) =>
    old[key] || now[key] ? schemaBreaks(old[key] || {}, now[key] || {}, side, `${place}[]`) : [],
  );
  return [...fields, ...members, ...(side === 'input' ? newDemands : lostPromises)(old, now, place)];
}

function lostPromises(old, now, place: string): string[] {
  return (old.required ?? [])
    .filter((name) => now.properties?.[name] && !now.required?.includes(name))
    .map((name) => `${place}.${name} is now optional`);
}

function newDemands(old, now, place: string): string[] {
  const required = (now.required ?? []).filter((name) => !old.required?.includes(name));
  const narrower = [
    ...LOWER_BOUNDS.filter((key) => now[key] > (old[key] ?? -Infinity)),
    ...UPPER_BOUNDS.filter((key) => now[key] < (old[key] ?? Infinity)),
    ...RULES.filter((key) => key in now && now[key] !== old[key]),
    ...(now.additionalProperties === false && old.additionalProperties !== false
      ? ['additionalProperties']
      : []),
  ];
  return [
    ...required.map((name) => `${place}.${name} is now required`),
    ...narrower.map((key) => `${place} is narrower: ${key} is ${now[key]}`),
  ];
}
