import type { Asker } from '../setup/init/advice.ts';
import { HarnessError } from '../system/errors.ts';
import { listSome } from '../system/text.ts';
import { settingText } from './init.ts';
import { ask, canAsk, shown } from './output.ts';

/** Asks in a terminal. With --yes or --json, or with no terminal, nothing is asked. */
export function askerFor({ yes, json }: { yes: boolean; json: boolean }): Asker {
  return !yes && canAsk({ json }) ? terminalAsker : silentAsker(yes);
}

function silentAsker(yes: boolean): Asker {
  return {
    chooseTarget: async (candidates) => {
      const message = `There is more than one thing to verify here: ${listSome(candidates)}.`;
      throw new HarnessError('usage', message, 'Choose one with `harness init --target <file>`.');
    },
    nameSolution: async (suggestion) => {
      if (yes) return suggestion;
      const remedy = `Say what it will be called, as in \`harness init --name ${suggestion}\`.`;
      throw new HarnessError('usage', 'This repository has no solution or project yet.', remedy);
    },
    accepts: async () => yes,
  };
}

const terminalAsker: Asker = {
  chooseTarget: (candidates) => {
    const options = candidates.map((value) => ({ value, label: shown(value) }));
    const message = 'Which one should Harness build and test?';
    return ask<string>(({ select }, output) => select({ output, message, options }));
  },
  nameSolution: (suggestion, problemWith) =>
    ask<string>(({ text }, output) =>
      text({
        output,
        message: 'There is no solution yet. What will it be called?',
        placeholder: suggestion,
        defaultValue: suggestion,
        validate: (name) => (name ? problemWith(name) : undefined),
      }),
    ),
  accepts: ({ problem, setting }) =>
    ask<boolean>(({ log, confirm }, output) => {
      log.warn(shown(problem), { output });
      const message = shown(`Add ${setting ? settingText(setting) : 'it'} to the config?`);
      return confirm({ output, message });
    }),
};
