// As much of JSON Schema as schemas.js uses.
import { refuse } from './store.js';

const TYPES = {
  null: (value) => value === null,
  boolean: (value) => typeof value === 'boolean',
  integer: Number.isInteger,
  number: Number.isFinite,
  string: (value) => typeof value === 'string',
  array: Array.isArray,
  object: (value) => typeof value === 'object' && value !== null && !Array.isArray(value),
};

const FORMATS = {
  email: (text) => /^[^\s@]+@[^\s@]+$/.test(text),
  date: (text) => new Date(text).toJSON()?.slice(0, 10) === text,
  uuid: (text) => /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i.test(text),
};

const KEYWORDS = {
  enum: (value, values) => values.includes(value),
  minimum: (value, least) => value >= least,
  maximum: (value, most) => value <= most,
  minLength: (value, least) => [...value].length >= least,
  maxLength: (value, most) => [...value].length <= most,
  pattern: (value, pattern) => new RegExp(pattern).test(value),
  format: (value, format) => FORMATS[format](value),
  maxItems: (value, most) => value.length <= most,
  uniqueItems: (value) => new Set(value).size === value.length,
  required: (value, names) => names.every((name) => Object.hasOwn(value, name)),
};

// The value with defaults filled in and unknown or read-only fields dropped, or a refusal.
export function accept(schema, value, place) {
  if (![schema.type].flat().some((type) => TYPES[type](value)))
    refuse(400, `${place} must be of type ${schema.type}`);
  if (value === null) return null;
  for (const [keyword, bound] of Object.entries(schema)) {
    if (KEYWORDS[keyword]?.(value, bound) === false)
      refuse(400, `${place} breaks ${keyword}: ${bound}`);
  }
  if (schema.items) return value.map((item, i) => accept(schema.items, item, `${place}[${i}]`));
  if (!schema.properties) return value;

  const fields = {};
  for (const [name, field] of Object.entries(schema.properties)) {
    const given = Object.hasOwn(value, name) ? value[name] : field.default;
    if (given !== undefined && !field.readOnly) fields[name] = accept(field, given, name);
  }
  return fields;
}

export function acceptParameter({ name, schema }, text) {
  if (text === null) return schema.default;
  return accept(schema, schema.type === 'integer' && /^-?\d+$/.test(text) ? +text : text, name);
}
