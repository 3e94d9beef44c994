// A page that uses the API, and its login. scripts/record-capture has Chromium visit it.
import { Hono } from 'hono';
import { setCookie } from 'hono/cookie';
import { API_KEY } from './app.js';

// It runs in the browser, as what a person might do in a minute.
async function visit() {
  const send = (method, path, body, headers) =>
    fetch(path, {
      method,
      headers: { ...headers, ...(body && { 'Content-Type': 'application/json' }) },
      body: body && JSON.stringify(body),
    }).then((response) => response.text());

  const login = { email: 'ada@acme.invalid', password: 'browser-password-1' };
  const { token } = JSON.parse(await send('POST', '/login', login));
  const api = (method, path, body) => send(method, `/api/v1${path}`, body, { 'X-API-Key': token });

  await api('GET', '/account');
  await api('GET', '/indexes');
  await api('GET', '/indexes/shop/bestsellers');
  await api('GET', '/indexes/shop/agentic-search?q=linen&categoryResultLimit=1');
  await api('POST', '/collections', { id: 'summer', displayName: '' });
  await api('POST', '/collections', {
    id: 'summer',
    displayName: 'Summer sale',
    metadata: { banner: 'sun' },
  });
  await api('POST', '/collections', { id: 'outlet', displayName: 'Outlet' });
  await api('GET', '/collections');
  await api('GET', '/collections/summer');
  await api('PATCH', '/collections/summer', { displayName: 'Late summer' });
  await api('DELETE', '/collections/outlet');
  await api('GET', '/collections/outlet');
}

export const site = new Hono();

site.get('/', (c) => c.html('<!doctype html><title>Shop</title><script src="/site.js"></script>'));
site.get('/site.js', (c) =>
  c.body(`window.visited = (${visit})();`, 200, { 'Content-Type': 'text/javascript' }),
);
site.post('/login', (c) => {
  setCookie(c, 'session', 'browser-cookie-1', { httpOnly: true });
  return c.json({ token: API_KEY });
});
