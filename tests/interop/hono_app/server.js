// usage: REQUEST_LOG=FILE node server.js PORT [--lost-update]
//        node server.js --routes              prints the route table as CSV
import { appendFileSync } from 'node:fs';
import { serve } from '@hono/node-server';
import { Hono } from 'hono';
import { app } from './app.js';
import { site } from './site.js';

function printRoutes() {
  const handlers = app.routes.filter(({ method }) => method !== 'ALL');
  const rows = new Set(handlers.map(({ method, path }) => `${method},${path}`));
  console.log(['method,path', ...rows].join('\n'));
}

// The app behind what tests need of it: a request log, and a rate limit that bites on demand.
function withHarness() {
  const harness = new Hono();
  let requestsUntilLimit = -1;
  let limitedUntil = 0;

  harness.post('/test/throttle', (c) => {
    requestsUntilLimit = Number(c.req.query('after'));
    return c.body(null, 204);
  });
  harness.use(async (c, next) => {
    await next();
    const { method, path, url } = c.req;
    const query = new URL(url).search.slice(1);
    const headers = c.req.header();
    const line = { time: Date.now() / 1000, method, path, query, headers, status: c.res.status };
    appendFileSync(process.env.REQUEST_LOG, `${JSON.stringify(line)}\n`);
  });
  harness.use(async (c, next) => {
    if (requestsUntilLimit-- === 0) limitedUntil = Date.now() + 1000;
    if (Date.now() >= limitedUntil) return next();
    return c.json({ error: 'too many requests' }, 429, { 'Retry-After': '1' });
  });
  return harness.route('/', site).route('/', app);
}

if (process.argv[2] === '--routes') printRoutes();
else serve({ fetch: withHarness().fetch, hostname: '127.0.0.1', port: Number(process.argv[2]) });
