// A few minutes' use of the fleet service. bench/inference defines `api`, and has Chromium run it.
const add = async (path, body) => (await api('POST', path, body)).result;
const depots = '/v2/depots';
await api('GET', `${depots}?maxResults=20`);
const depot = `${depots}/${(await add(depots, { displayName: 'North', phone: '555 0100', bays: 4 })).depotId}`;
await api('GET', `${depots}?maxResults=20`);
await api('GET', depot);
await api('PATCH', depot, { displayName: 'North yard' });
await api('PATCH', depot, { phone: null });
await api('GET', `${depot}/fuelPolicy`);
await api('PUT', `${depot}/fuelPolicy`, { monthlyCapLitres: 900, receiptsRequired: true, cardPin: '7310' });
await add(`${depot}/vehicles`, { plate: 'KX417', model: 'Van', state: 'IN_SERVICE', kerbKg: 1900,
  grossKg: 3500 });
const vehicle = `${depot}/vehicles/KX417`;
await api('GET', `${depot}/vehicles?skip=0&take=20`);
await api('GET', vehicle);
await api('PATCH', vehicle, { state: 'IN_WORKSHOP' });
await api('PUT', vehicle, { plate: 'KX417', model: 'Long van', state: 'IN_SERVICE', kerbKg: 2000,
  grossKg: 3500 });
await api('POST', `${vehicle}/weighIn`);
const order = `${vehicle}/workOrders/${(await add(`${vehicle}/workOrders`, { summary: 'Brakes',
  hours: 1.5, priority: 'URGENT' })).orderNo}`;
await api('GET', `${vehicle}/workOrders?maxResults=20`);
await api('GET', order);
await api('PATCH', order, { hours: 2.25 });
await api('DELETE', order);
const route = `${depot}/routes/${(await add(`${depot}/routes`, { title: 'Coast', stops: ['Pier', 'Mill'],
  window: { fromHour: 8, toHour: 12 } })).uuid}`;
await api('GET', `${depot}/routes?skip=0&take=20`);
await api('GET', route);
await api('PUT', route, { title: 'Coast', stops: ['Mill'], window: { fromHour: 9, toHour: 12 } });
await api('POST', `${route}/duplicate`);
await api('DELETE', route);
await api('DELETE', vehicle);
await api('DELETE', depot);
