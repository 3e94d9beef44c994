// Exhibitions: every write answers 202, and a task does the work a moment later.
import { randomUUID } from 'node:crypto';
import { bug } from './bugs.js';
import { created, exhibitions, find, serial, updated } from './store.js';

const TASK_MILLISECONDS = 1;
const TASKS_KEPT = 10000;

const tasks = new Map();

// Timers of one length fire in the order they were set, so tasks run in the order accepted.
function enqueue(exhibition_id, work) {
  const task = { task_id: serial(), status: 'queued', exhibition_id, error: null };
  tasks.set(task.task_id, task);
  if (tasks.size > TASKS_KEPT) tasks.delete(tasks.keys().next().value);
  setTimeout(() => {
    try {
      work();
      tasks.set(task.task_id, { ...task, status: 'succeeded' });
    } catch ({ message }) {
      tasks.set(task.task_id, { ...task, status: 'failed', error: message });
    }
  }, TASK_MILLISECONDS);
  return [202, task, { Location: `/tasks/${task.task_id}` }];
}

const findExhibition = (id) => find(exhibitions, id, 'exhibition');

export const getTask = ({ task_id }) => [200, find(tasks, task_id, 'task')];
export const listExhibitions = () => [200, { items: [...exhibitions.values()] }];
export const getExhibition = ({ exhibition_id }) => [200, findExhibition(exhibition_id)];

export function createExhibition(_, body) {
  const id = randomUUID();
  return enqueue(id, () => exhibitions.set(id, created({ id, ...body })));
}

export function updateExhibition({ exhibition_id: id }, body) {
  return enqueue(id, () => {
    const old = findExhibition(id);
    const fields = bug('task-drops-update') ? { ...body, opens_on: old.opens_on } : body;
    exhibitions.set(id, updated(old, fields));
  });
}

export function deleteExhibition({ exhibition_id: id }) {
  return enqueue(id, () => {
    const { revision } = findExhibition(id);
    if (!bug('task-deletes-nothing') || revision === 1) exhibitions.delete(id);
  });
}
