import { HarnessError } from '../system/errors.ts';
import { type AcceptanceBlock, findAcceptance } from './acceptance.ts';
import { stepFilePath } from './layout.ts';
import { readTextFile } from './text-file.ts';

export interface StepFile {
  text: string;
  acceptance?: AcceptanceBlock;
}

export async function readStepFile(root: string, phase: string, step: number): Promise<StepFile> {
  const path = stepFilePath(phase, step);
  const text = await readTextFile(root, path);
  if (text === undefined)
    throw new HarnessError('usage', `${path} is missing.`, 'Write it, or restore it from git.');
  return { text, acceptance: findAcceptance(text) };
}
