import type { Reading } from './reading.ts';
import { Scanner } from './scanner.ts';
import { concatenate, UNKNOWN, type Values } from './values.ts';

const SPACE = /(?:[ \t]|\^\r?\n)*/y;
const VARIABLE = /%[a-z_][\w()]*(?::[^%\n]{0,99})?%|![a-z_]\w*!|%%?(?:~[a-z]*)?[a-z\d*]/iy;
// These need no space before their arguments: `del/q`, `cd..`, `echo.`.
const BUILT_IN =
  /(?:cd|chdir)(?=[./\\])(?!\.\w)|(?:del|erase|rd|rmdir|dir|copy|move|type|cmd)(?=\/)|echo[.:(]/iy;

/** Records the commands of a cmd.exe line or script, and returns what it would print. */
export function readCmd(text: string, reading: Reading): Values {
  return new CmdReader(text, reading).list();
}

class CmdReader extends Scanner {
  private openGroups = 0;

  constructor(
    text: string,
    private readonly reading: Reading,
  ) {
    super(text);
  }

  list(): Values {
    const outputs: Values[] = [];
    for (;;) {
      this.take(/(?:[\s&,;]|\|\|)*/y);
      if (this.atEnd || (this.openGroups > 0 && this.sees(/\)/y))) return outputs.flat();
      let output = this.statement();
      while (this.took(/[ \t]*\|(?!\|)/y)) output = this.statement(output);
      outputs.push(output);
    }
  }

  private statement(input?: Values): Values {
    this.take(/[ \t@]*/y);
    if (this.took(/(?:rem(?!\S)|:).*/iy)) return [];
    if (this.took(/\(/y)) return this.group();
    if (this.took(/if[ \t]+(?:\/i[ \t]+)?(?:not[ \t]+)?/iy))
      return this.reading.nested(() => this.condition());
    if (this.took(/else(?=[\s(])/iy)) return this.reading.nested(() => this.statement());
    if (this.took(/for(?=[ \t]+[/%])/iy)) return this.reading.nested(() => this.loop());
    return this.command(input);
  }

  private group(): Values {
    this.openGroups++;
    const output = this.reading.nested(() => this.list());
    this.openGroups--;
    this.expect(/\)/y, 'a closing parenthesis');
    return output;
  }

  private condition(): Values {
    if (!this.took(/(?:exist|defined|errorlevel)[ \t]+/iy)) {
      this.expect(/(?:"[^"\n]*"|[^\s="])+[ \t]*(?:==|(?:equ|neq|lss|leq|gtr|geq)\b)[ \t]*/iy, 'a comparison');
    }
    this.word();
    return this.statement();
  }

  private loop(): Values {
    const options = this.expect(/(?:"[^"\n]*"|[^"%\n]|%\w\w+%)*/y, 'an option');
    const variable = this.expect(/%%?[a-z]/iy, 'the variable of for').slice(-1);
    this.expect(/[ \t]+in[ \t]*\(/iy, '"in ("');
    const values = this.loopValues(/\/f/i.test(options));
    this.expect(/[ \t]*\)[ \t]*do\b/iy, '") do"');
    const start = /\/r[ \t]+"?([^\s"/][^\s"]*)/i.exec(options)?.[1];
    this.reading.assign(`%${variable}`, 'cmd', start ? concatenate([`${start}/`], values) : values);
    return this.statement();
  }

  private loopValues(readsFiles: boolean): Values {
    const command = readsFiles ? this.take(/[ \t]*(?:'[^'\n]*'|`[^`\n]*`)/y)?.trim() : undefined;
    if (command)
      return this.reading.inSubprocess(() =>
        readCmd(command.slice(1, -1).replace(/\^(.)/g, '$1'), this.reading),
      );
    this.openGroups++;
    const values = this.words().flatMap((word) => word.flatMap((value) => value.split(/[,;]/)));
    this.openGroups--;
    if (readsFiles) this.reading.redirect('read', values);
    return readsFiles ? [UNKNOWN] : values.filter(Boolean);
  }

  private command(input?: Values): Values {
    const builtIn = this.take(BUILT_IN)?.replace(/\W$/, '');
    const words = [...(builtIn ? [[builtIn]] : []), ...this.words()];
    const setting = /^set (\w+)=(.*)$/is.exec(words.flat().join(' '));
    if (setting) this.reading.assign(setting[1] ?? '', 'cmd', [setting[2] ?? '']);
    return this.reading.run('cmd', words, input);
  }

  private words(): Values[] {
    const words: Values[] = [];
    for (;;) {
      this.take(SPACE);
      if (this.took(/\d?[<>]&\d/y)) continue;
      const redirection = this.take(/\d?(?:>>?|<)[ \t]*/y);
      const start = this.position;
      const word = this.word();
      if (redirection) this.reading.redirect(redirection.includes('<') ? 'read' : 'write', word);
      else if (this.position === start) return words;
      // A variable is expanded before the line is split.
      else if (/^%\w+%$/.test(this.text.slice(start, this.position))) {
        for (const value of word.flatMap((text) => text.split(' '))) words.push([value]);
      } else words.push(word);
    }
  }

  private word(): Values {
    let word: Values = [''];
    let quoted = false;
    for (;;) {
      if (this.took(/"/y)) {
        quoted = !quoted;
        continue;
      }
      const variable = this.take(VARIABLE);
      const piece = variable === undefined ? this.literal(quoted) : undefined;
      if (variable === undefined && piece === undefined) return word;
      word = concatenate(word, variable === undefined ? [piece ?? ''] : this.expand(variable));
    }
  }

  private literal(quoted: boolean): string | undefined {
    if (quoted) return this.take(/[^"%!\r\n]+|[%!]/y);
    if (this.openGroups > 0 && this.sees(/\)/y)) return undefined;
    return (
      this.take(/\^\r?\n|\^.?/y)
        ?.slice(1)
        .trim() ?? this.take(/[^\s"%!^&|<>)]+|[%!)]/y)
    );
  }

  private expand(variable: string): Values {
    if (variable.includes(':')) return [UNKNOWN];
    const name = /[%!]$/.test(variable) ? variable.slice(1, -1) : `%${variable.slice(-1)}`;
    return this.reading.variable(name, 'cmd');
  }
}
