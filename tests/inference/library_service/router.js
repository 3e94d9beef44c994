// Finds a request's operation in the document, validates the request, and calls the handler.
import * as books from './books.js';
import * as branches from './branches.js';
import { document } from './document.js';
import * as exhibitions from './exhibitions.js';
import * as members from './members.js';
import { schemas } from './schemas.js';
import * as shelves from './shelves.js';
import { dump, refuse } from './store.js';
import { accept, acceptParameter } from './validate.js';

const handlers = { ...books, ...branches, ...exhibitions, ...members, ...shelves };

const UNDOCUMENTED = { '/openapi.json': () => document, '/_dump': dump };

const routes = Object.entries(document.paths).map(([template, item]) => ({
  pattern: new RegExp(`^${template.replace(/{(\w+)}/g, '(?<$1>[^/]+)')}$`),
  item,
}));

function parse(parser, text, what) {
  try {
    return parser(text);
  } catch {
    return refuse(400, `${what} is malformed`);
  }
}

// Resolves to [status, answer, headers], or rejects with a Refusal.
export async function route(method, target, text) {
  const { pathname, searchParams } = parse(
    (url) => new URL(url),
    `http://host${target}`,
    'the URL',
  );
  if (method === 'GET' && pathname in UNDOCUMENTED) return [200, UNDOCUMENTED[pathname]()];

  const { pattern, item } =
    routes.find((each) => each.pattern.test(pathname)) ?? refuse(404, 'no such route');
  const operation = item[method.toLowerCase()] ?? refuse(405, 'no such method');

  const segments = pattern.exec(pathname).groups;
  const parameters = {};
  for (const parameter of [...(item.parameters ?? []), ...(operation.parameters ?? [])]) {
    const { name } = parameter;
    const given =
      parameter.in === 'path'
        ? parse(decodeURIComponent, segments[name], name)
        : searchParams.get(name);
    parameters[name] = acceptParameter(parameter, given);
  }

  const schema =
    schemas[operation.requestBody?.content['application/json'].schema.$ref.split('/').pop()];
  const body = schema && accept(schema, parse(JSON.parse, text, 'the body'), 'the body');
  return handlers[operation.operationId](parameters, body);
}
