// A Hono service: a few of search_proxy's routes, and three that its catalog lacks. It is correct
// unless it is started with --lost-update.
import { setTimeout as delay } from 'node:timers/promises';
import { Hono } from 'hono';
import { HTTPException } from 'hono/http-exception';
import { streamSSE } from 'hono/streaming';
import { validator } from 'hono/validator';

const LOSES_UPDATES = process.argv.includes('--lost-update');
export const API_KEY = 'hono-test-key';
const ACCOUNT = 'acme';
const INDEX = 'shop';
const PRODUCTS = [
  { _id: 'p1', productTitle: 'Linen shirt', price: 49 },
  { _id: 'p2', productTitle: 'Café table', price: 120.5 },
];

const collections = new Map();

function refuse(status, message) {
  throw new HTTPException(status, { message });
}

const isObject = (value) => value?.constructor === Object;
const isText = (most) => (value) =>
  typeof value === 'string' && value !== '' && [...value].length <= most;
const isCount = (most) => (value) => /^\d+$/.test(value) && value >= 1 && value <= most;
const optional = (test) => (value) => value === undefined || test(value);

// Middleware that refuses a request unless each field of `target` passes its test.
const expect = (target, tests) =>
  validator(target, (fields) => {
    const wrong = Object.keys(tests).find((name) => !tests[name](fields?.[name]));
    return wrong ? refuse(400, `${wrong} is missing or invalid`) : fields;
  });

const findCollection = (c) =>
  collections.get(c.req.param('id')) ?? refuse(404, 'no such collection');

export const app = new Hono().basePath('/api/v1');

app.use(async (c, next) => {
  const bearer = c.req.header('Authorization') === `Bearer ${API_KEY}`;
  if (!bearer && c.req.header('X-API-Key') !== API_KEY) refuse(401, 'unknown API key');
  await next();
});

app.use('/indexes/:index_name/*', async (c, next) => {
  if (c.req.param('index_name') !== INDEX) refuse(404, 'no such index');
  await next();
});

app.onError((error, c) => {
  if (error instanceof HTTPException) return c.json({ error: error.message }, error.status);
  console.error(error);
  return c.json({ error: 'internal error' }, 500);
});

app.get('/account', (c) => c.json({ systemAccountId: ACCOUNT }));

app.get('/indexes', (c) => c.json({ indexes: [{ indexName: INDEX }] }));

app.get(
  '/indexes/:index_name/agentic-search',
  expect('query', {
    q: isText(256),
    categoryResultLimit: optional(isCount(100)),
    maxCategories: optional(isCount(20)),
    clickableSummary: optional((value) => value === 'true' || value === 'false'),
    userId: optional(isText(128)),
    sessionId: optional(isText(128)),
  }),
  (c) =>
    streamSSE(c, async (stream) => {
      const { q, categoryResultLimit = 12 } = c.req.valid('query');
      const send = (event, data) => stream.writeSSE({ event, data: JSON.stringify(data) });
      await send('init', { query: q });
      await send('category-hits', {
        category: 'all',
        hits: PRODUCTS.slice(0, categoryResultLimit),
      });
      await stream.sleep(1); // so that the events arrive in more than one piece
      await send('delta', { text: `Here is what I found for ${q}.` });
      await send('stream-end', {});
    }),
);

app.get('/collections', (c) => c.json({ collections: [...collections.values()] }));

app.post(
  '/collections',
  expect('json', {
    id: (value) => typeof value === 'string' && /^[\w-]{1,64}$/.test(value),
    displayName: isText(256),
    metadata: optional(isObject),
  }),
  (c) => {
    const { id, displayName, metadata = null } = c.req.valid('json');
    if (collections.has(id)) refuse(409, 'this id is taken');
    collections.set(id, { id, displayName, metadata, createdAt: new Date().toISOString() });
    return c.json(collections.get(id), 201);
  },
);

app.get('/collections/:id', (c) => c.json(findCollection(c)));

app.delete('/collections/:id', (c) => {
  collections.delete(findCollection(c).id);
  return c.body(null, 204);
});

// The catalog has none of these.
app.patch(
  '/collections/:id',
  expect('json', { displayName: optional(isText(256)), metadata: optional(isObject) }),
  async (c) => {
    const before = findCollection(c);
    await delay(1); // as for a database
    const current = findCollection(c);
    const base = LOSES_UPDATES ? before : current;
    const { displayName = base.displayName, metadata = base.metadata } = c.req.valid('json') ?? {};
    collections.set(current.id, { ...current, displayName, metadata });
    return c.json(collections.get(current.id));
  },
);

app.get('/regions', (c) => c.json({ regions: ['eu-west', 'us-east'] }));

app.get('/indexes/:index_name/bestsellers', (c) => c.json({ hits: PRODUCTS }));
