// A few minutes' use of the wholesale service. bench/inference defines `api`, and has Chromium run it.
const add = async (path, body) => (await api('POST', path, body)).id;
await api('GET', '/v1/summary');
await api('GET', '/v1/tax-classes');
const supplierId = await add('/v1/suppliers', { name: 'Mills', country: 'DE', lead_days: 5, notes: 'Call first' });
const supplier = `/v1/suppliers/${supplierId}`;
await api('GET', '/v1/suppliers?page=1&per_page=20&country=DE&sort=name');
await api('GET', supplier);
await api('PATCH', supplier, { name: 'Mills & Sons' });
await api('PUT', supplier, { name: 'Mills & Sons', country: 'AT', lead_days: 5, notes: null });
const productId = await add('/v1/products', { sku: 'TEA-100', name: 'Green tea', price_cents: 450,
  weight_grams: 100, active: true, tax_class_id: 'reduced', supplier_id: supplierId, tags: ['tea'],
  highlights: ['Loose leaf'] });
const product = `/v1/products/${productId}`;
await api('GET', '/v1/products?limit=20&offset=0&sort=-price_cents');
await api('GET', '/v1/products?limit=20&active=true&tag=tea&min_price=100&max_price=900&q=green');
await api('GET', '/v1/products/count?active=true');
await api('GET', product);
await api('PATCH', product, { price_cents: 480 });
await api('POST', `${product}/adjust-stock`, { delta: 30 });
const customerId = await add('/v1/customers', { name: 'Corner Café', email: 'cafe@a.invalid',
  tier: 'silver', address: { street: '2 High St', city: 'Leeds', postcode: 'LS1' } });
const customer = `/v1/customers/${customerId}`;
await api('GET', '/v1/customers?page=1&per_page=20&tier=silver');
await api('GET', customer);
await api('PATCH', customer, { address: { city: 'York' } });
await api('POST', `${customer}/credit`, { amount_cents: 5000 });
const order = `/v1/orders/${await add('/v1/orders', { customer_id: customerId, due_on: '2031-05-01',
  note: 'Back door', priority: 2 })}`;
const line = `${order}/lines/${await add(`${order}/lines`, { product_id: productId, quantity: 3 })}`;
await api('GET', `${order}/lines?limit=20&offset=0`);
await api('GET', line);
await api('PATCH', line, { quantity: 4 });
await api('DELETE', line);
await add(`${order}/lines`, { product_id: productId, quantity: 1, note: 'Sample' });
await api('PATCH', order, { priority: 3 });
await api('POST', `${order}/place`);
await api('GET', '/v1/orders?limit=20&status=placed');
await api('GET', order);
await api('POST', `${order}/cancel`);
for (const path of [order, customer, product, supplier]) await api('DELETE', path);
