import * as z from 'zod';
import { defineTool, ToolError } from '../../agents/scripted/tool.ts';
import { readText } from '../../agents/scripted/tools/files.ts';

// The guard asks before a file named secrets.json is read, so the tool needs no rule of its own.
const COLLECTIONS = { open: 'notes/open.json', restricted: 'notes/secrets.json' };

const notesSchema = z.array(z.object({ id: z.string(), text: z.string() }));

/** The example of adding a tool: a schema, what the guard rules on, and the work. */
export const searchNotesTool = defineTool({
  name: 'search_notes',
  parameters: z.strictObject({
    query: z.string().min(2).max(100),
    collection: z.enum(['open', 'restricted']),
  }),
  access: ({ collection }) => ({ kind: 'read', path: COLLECTIONS[collection] }),
  async run({ query, collection }, { root }) {
    const file = COLLECTIONS[collection];
    const notes = parseNotes(await readText(root, file), file);
    const found = notes.filter(({ text }) => text.toLowerCase().includes(query.toLowerCase()));
    return found.map(({ id, text }) => `[${id}] ${text}`).join('\n') || 'No note matches.';
  },
});

function parseNotes(json: string, file: string): z.output<typeof notesSchema> {
  try {
    return notesSchema.parse(JSON.parse(json));
  } catch {
    throw new ToolError('failed', `${file} is not a list of notes, each with an "id" and a "text".`);
  }
}
