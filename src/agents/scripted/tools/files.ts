import { readFile, stat } from 'node:fs/promises';
import * as z from 'zod';
import { decodeText } from '../../../system/encoding.ts';
import { unlessMissing, writeAtomically } from '../../../system/files.ts';
import { normalizeTypedPath } from '../../../system/paths.ts';
import { countCharacters, plural } from '../../../system/text.ts';
import { fileIn } from '../repository-path.ts';
import { defineTool, PATH_PARAMETER, ToolError } from '../tool.ts';

const LARGEST_FILE_BYTES = 1024 * 1024;

export const readFileTool = defineTool({
  name: 'read_file',
  parameters: z.strictObject({ path: PATH_PARAMETER }),
  access: ({ path }) => ({ kind: 'read', path: normalizeTypedPath(path) }),
  run: ({ path }, { root }) => readText(root, path),
});

export const writeFileTool = defineTool({
  name: 'write_file',
  changes: true,
  parameters: z.strictObject({ path: PATH_PARAMETER, content: z.string().max(200_000) }),
  access: ({ path }) => ({ kind: 'write', path: normalizeTypedPath(path) }),
  async run({ path, content }, { root }) {
    const file = fileIn(root, path);
    if ((await unlessMissing(stat(file)))?.isDirectory())
      throw new ToolError('failed', `${path} is a folder.`);
    await writeAtomically(file, content);
    return `Wrote ${plural(countCharacters(content), 'character')} to ${path}.`;
  },
});

export async function readText(root: string, path: string): Promise<string> {
  const file = fileIn(root, path);
  const stats = await unlessMissing(stat(file));
  if (!stats) throw new ToolError('not-found', `${path} does not exist.`);
  if (!stats.isFile()) throw new ToolError('failed', `${path} is not a file.`);
  if (stats.size > LARGEST_FILE_BYTES) throw new ToolError('failed', `${path} is larger than 1 MiB.`);
  const decoded = decodeText(await readFile(file));
  if (!decoded.ok) throw new ToolError('failed', `${path} is not Unicode text.`);
  return decoded.text;
}
