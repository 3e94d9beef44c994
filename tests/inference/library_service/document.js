// The OpenAPI document. The router is built from it: an operationId names its handler.
import { integer, ref, schemas, slug } from './schemas.js';

const json = (name) => ({ 'application/json': { schema: ref(name) } });
const inPath = (name, schema) => ({ name, in: 'path', required: true, schema });
const inQuery = (name, schema) => ({ name, in: 'query', schema });
const header = (name, description) => ({ [name]: { description, schema: { type: 'string' } } });

const DESCRIPTIONS = { 200: 'OK', 201: 'Created', 202: 'Queued', 204: 'Deleted' };

// `answers` maps each status of success to the name of its schema.
function operation(operationId, answers, { body, headers, ...more } = {}) {
  const responses = { '4XX': { description: 'Refused', content: json('Error') } };
  for (const [status, name] of Object.entries(answers)) {
    responses[status] = { description: DESCRIPTIONS[status], headers };
    if (name) responses[status].content = json(name);
  }
  const requestBody = body && { required: true, content: json(body) };
  return { operationId, ...more, requestBody, responses };
}

const deletion = (operationId, description) =>
  operation(operationId, { 204: null }, { description });

const queued = (operationId, body) =>
  operation(operationId, { 202: 'Task' }, { body, headers: header('Location', 'The task.') });

const code = inPath('branch_code', slug);
const shelfId = inPath('shelf_id', { type: 'integer', minimum: 1 });
const bookId = inPath('book_id', { type: 'string' });
const pageSize = integer(1, 100, { default: 20 });
const page = inQuery('page', { type: 'integer', minimum: 1, default: 1 });

const paths = {
  '/branches': {
    get: operation(
      'listBranches',
      { 200: 'BranchPage' },
      {
        parameters: [
          inQuery('offset', { type: 'integer', minimum: 0, default: 0 }),
          inQuery('limit', pageSize),
        ],
      },
    ),
    post: operation('createBranch', { 201: 'Branch' }, { body: 'NewBranch' }),
  },
  '/branches/{branch_code}': {
    parameters: [code],
    get: operation('getBranch', { 200: 'Branch' }),
    patch: operation('updateBranch', { 200: 'Branch' }, { body: 'BranchChanges' }),
    delete: deletion('deleteBranch', 'Also deletes its policy, shelves and books.'),
  },
  '/branches/{branch_code}/policy': {
    parameters: [code],
    get: operation('getPolicy', { 200: 'Policy' }),
    put: operation('replacePolicy', { 200: 'Policy' }, { body: 'NewPolicy' }),
    patch: operation('updatePolicy', { 200: 'Policy' }, { body: 'PolicyChanges' }),
  },
  '/branches/{branch_code}/shelves': {
    parameters: [code],
    get: operation(
      'listShelves',
      { 200: 'ShelfPage' },
      {
        parameters: [page, inQuery('per_page', pageSize)],
      },
    ),
    post: operation(
      'createShelf',
      { 201: 'Shelf' },
      {
        body: 'NewShelf',
        headers: header('Location', 'The new shelf.'),
      },
    ),
  },
  '/branches/{branch_code}/shelves/{shelf_id}': {
    parameters: [code, shelfId],
    get: operation('getShelf', { 200: 'Shelf' }),
    put: operation('replaceShelf', { 200: 'Shelf' }, { body: 'NewShelf' }),
    patch: operation('updateShelf', { 200: 'Shelf' }, { body: 'ShelfChanges' }),
    delete: deletion('deleteShelf', 'Also deletes its books.'),
  },
  '/branches/{branch_code}/shelves/{shelf_id}/copy': {
    parameters: [code, shelfId],
    post: operation(
      'copyShelf',
      { 201: 'Shelf' },
      {
        description:
          'Makes a like shelf in the same branch, with a copy of each book under a new id.',
        body: 'CopyOptions',
      },
    ),
  },
  '/branches/{branch_code}/shelves/{shelf_id}/books': {
    parameters: [code, shelfId],
    get: operation(
      'listBooks',
      { 200: 'BookPage' },
      {
        parameters: [inQuery('cursor', { type: 'string' }), inQuery('limit', pageSize)],
      },
    ),
    post: operation('createBook', { 201: 'Book' }, { body: 'NewBook' }),
  },
  '/branches/{branch_code}/shelves/{shelf_id}/books/{book_id}': {
    parameters: [code, shelfId, bookId],
    get: operation('getBook', { 200: 'Book' }),
    put: operation('replaceBook', { 200: 'Book' }, { body: 'NewBook' }),
    patch: operation('updateBook', { 200: 'Book' }, { body: 'BookChanges' }),
    delete: deletion('deleteBook'),
  },
  '/branches/{branch_code}/shelves/{shelf_id}/books/{book_id}/appraise': {
    parameters: [code, shelfId, bookId],
    post: operation('appraiseBook', { 200: 'Appraisal' }),
  },
  '/members': {
    get: operation(
      'listMembers',
      { 200: 'Members' },
      {
        parameters: [page, inQuery('per_page', pageSize)],
        headers: header('Link', 'The next page, if there is one.'),
      },
    ),
  },
  '/members/{handle}': {
    parameters: [inPath('handle', slug)],
    get: operation('getMember', { 200: 'Member' }),
    put: operation('saveMember', { 200: 'Member', 201: 'Member' }, { body: 'Member' }),
    patch: operation('updateMember', { 200: 'Member' }, { body: 'MemberChanges' }),
    delete: deletion('deleteMember'),
  },
  '/exhibitions': {
    get: operation('listExhibitions', { 200: 'Exhibitions' }),
    post: queued('createExhibition', 'NewExhibition'),
  },
  '/exhibitions/{exhibition_id}': {
    parameters: [inPath('exhibition_id', { type: 'string', format: 'uuid' })],
    get: operation('getExhibition', { 200: 'Exhibition' }),
    patch: queued('updateExhibition', 'ExhibitionChanges'),
    delete: queued('deleteExhibition'),
  },
  '/tasks/{task_id}': {
    parameters: [inPath('task_id', { type: 'integer', minimum: 1 })],
    get: operation('getTask', { 200: 'Task' }),
  },
};

export const document = {
  openapi: '3.1.0',
  info: { title: 'Lending library', version: '1' },
  paths,
  components: { schemas },
};
