// Turns a request into a handler's arguments, by the document.
import { document } from './document.js';

export class Fault extends Error {
  constructor(status, reason, detail) {
    super(detail);
    Object.assign(this, { status, reason });
  }
}

export const invalid = (detail) => new Fault(400, 'INVALID_ARGUMENT', detail);

const within = (n, least = -Infinity, most = Infinity) => n >= least && n <= most;

const FITS = {
  boolean: (value) => typeof value === 'boolean',
  number: (value, s) => Number.isFinite(value) && within(value, s.minimum, s.maximum),
  integer: (value, s) => Number.isInteger(value) && FITS.number(value, s),
  string: (value, s) =>
    typeof value === 'string' &&
    within([...value].length, s.minLength, s.maxLength) &&
    new RegExp(s.pattern ?? '').test(value) &&
    (s.enum?.includes(value) ?? true),
  array: (value, s) => Array.isArray(value) && within(value.length, 0, s.maxItems),
  object: (value, s) =>
    value instanceof Object &&
    !Array.isArray(value) &&
    (s.required ?? []).every((name) => name in value),
};

// The value with its defaults filled in, and without unknown and read-only fields.
export function bind(schema, value, name) {
  if (schema.$ref) return bind(document.definitions[schema.$ref.split('/')[2]], value, name);
  if (value === undefined) return schema.default;
  if (value === null && schema['x-nullable']) return null;
  if (!FITS[schema.type](value, schema)) throw invalid(`${name} is not valid`);
  if (schema.type === 'array') return value.map((item) => bind(schema.items, item, name));
  if (schema.type !== 'object') return value;
  const fields = Object.entries(schema.properties)
    .filter(([, field]) => !field.readOnly)
    .map(([key, field]) => [key, bind(field, value[key], key)]);
  return Object.fromEntries(fields.filter(([, bound]) => bound !== undefined));
}

function parseBody(body) {
  try {
    return JSON.parse(body);
  } catch {
    throw invalid('the body is not JSON');
  }
}

const templates = Object.keys(document.paths).map((template) => template.split('/'));

// [operationId, arguments]. The body is the argument `payload`.
export function bindRequest(method, target, body) {
  const [path, ...search] = target.split('?');
  const segments = path.split('/');
  const template = templates.find(
    (parts) =>
      parts.length === segments.length &&
      parts.every((part, i) => part[0] === '{' || part === segments[i]),
  );
  if (!template) throw new Fault(404, 'NOT_FOUND', 'unknown path');
  const operation = document.paths[template.join('/')][method.toLowerCase()];
  if (!operation) throw new Fault(405, 'UNSUPPORTED', 'unknown method');

  const query = new URLSearchParams(search.join('?'));
  const values = operation.parameters.map((parameter) => {
    const { name, type, schema } = parameter;
    if (schema) return [name, bind(schema, parseBody(body), name)];
    const raw = segments[template.indexOf(`{${name}}`)] ?? query.get(name) ?? undefined;
    return [name, bind(parameter, raw && type === 'integer' ? Number(raw) : raw, name)];
  });
  return [operation.operationId, Object.fromEntries(values)];
}
