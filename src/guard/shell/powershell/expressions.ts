import { BLOCK, concatenate, derivedFrom, UNKNOWN, type Values } from '../values.ts';
import { StringReader } from './strings.ts';
import { entriesOf, tableEntry } from './tables.ts';

export const NUMBER = /(?:0x[\da-f]+|(?:\d+(?:\.\d+)?|\.\d+)(?:e[+-]?\d+)?)[dlu]?(?:[kmgt]b)?(?![\w\\])/iy;
const UNARY = /[-–](?:b?not|join|[ci]?split)\b|[-+!,]/iy;
const BINARY = /[-–][a-z]+|\.\.|\?\?(?!=)|[-+*/%](?!=)|\?/iy;
const OPERAND_START = /[$(@[{"'“‘\d]/y;
// Members that give the same path or text in another form.
const SAME_VALUE =
  /^(fullname|absoluteuri|path|pspath|providerpath|source|tostring|trim|trimend|trimstart|tolower|toupper|where)$/;

/** PowerShell's expression mode. It works out strings, lists and joins, and reads the commands inside. */
export abstract class ExpressionReader extends StringReader {
  /** What the last script block would print. */
  protected blockOutput: Values = [];

  protected abstract statement(): Values;

  protected expression(): Values {
    return this.list(true).flat();
  }

  /** A value with its members, indexes and calls; undefined if none starts here. */
  protected primary(): Values | undefined {
    const name = this.variableName();
    const value = name === undefined ? (this.string() ?? this.bracketed()) : this.variable(name);
    return value && this.members(value);
  }

  protected block(): Values {
    const start = this.position;
    this.blockOutput = this.enclosed('}');
    return [BLOCK + this.text.slice(start, this.position - 1)];
  }

  /** The rest of `[Type]` or `[Attribute(…)]`, in lower case and without `System.`. */
  protected typeName(): string {
    const start = this.position;
    this.reading.nested(() => {
      while (!this.took(/\]/y)) {
        if (this.took(/\[/y)) this.typeName();
        else if (this.took(/\{/y)) this.block();
        else if (!this.string()) this.expect(/[^[\]{'"]+/y, 'a closing bracket');
      }
    });
    return this.text
      .slice(start, this.position - 1)
      .toLowerCase()
      .replace(/^system\./, '');
  }

  /** Among a method's arguments, a comma always starts the next one. */
  private list(formatTakesList = false): Values[] {
    return this.separated(() => this.operation(formatTakesList));
  }

  protected separated(item: () => Values): Values[] {
    const items = [item()];
    while (this.took(/[ \t]*,/y)) {
      this.skipLines();
      items.push(item());
    }
    return items;
  }

  protected operation(formatTakesList = false): Values {
    let value = this.operand();
    for (;;) {
      this.take(/\+\+|--/y);
      this.skipSpace();
      const operator = this.take(BINARY)?.toLowerCase();
      if (operator === undefined) return value;
      this.skipLines();
      if (operator === '?') return this.reading.nested(() => this.eitherBranch());
      const takesList = operator === '-f' && formatTakesList;
      const right = takesList ? this.separated(() => this.operand()) : [this.operand()];
      if (operator === '-f') value = value.flatMap((format) => this.formatted(format, right));
      else if (operator === '+') value = concatenate(value, right.flat());
      else if (operator === '??') value = [...value.filter((it) => it !== UNKNOWN), ...right.flat()];
      else value = derivedFrom([...value, ...right.flat()]);
      this.reading.countText(value);
    }
  }

  /** The rest of `condition ? a : b`. */
  private eitherBranch(): Values {
    const whenTrue = this.operation();
    this.skipLines();
    this.expect(/:/y, '":"');
    this.skipLines();
    return [...whenTrue, ...this.operation()];
  }

  private formatted(format: string, args: readonly Values[]): Values {
    return format.split(/\{(\d{1,3})(?:[,:][^{}]*)?\}/).reduce<Values>(
      (text, piece, at) => {
        const isPlaceholder = at % 2 === 1;
        return this.reading.countText(
          concatenate(text, isPlaceholder ? (args[Number(piece)] ?? [UNKNOWN]) : [piece]),
        );
      },
      [''],
    );
  }

  private operand(): Values {
    while (this.took(UNARY)) this.skipSpace();
    if (!this.took(/\[/y)) return this.primary() ?? [this.expect(NUMBER, 'a value')];
    const type = this.typeName();
    if (this.sees(/::|\./y)) return this.members([UNKNOWN], type);
    this.skipSpace();
    if (type.endsWith(')')) this.skipLines();
    if (!this.sees(OPERAND_START)) return [UNKNOWN];
    return this.reading.nested(() => this.operand());
  }

  private bracketed(): Values | undefined {
    if (this.took(/[$@]?\(/y)) return this.enclosed(')');
    if (this.took(/@\{/y)) return this.reading.nested(() => this.hashtable());
    return this.took(/\{/y) ? this.block() : undefined;
  }

  private hashtable(): Values {
    const entries: Values[] = [];
    for (;;) {
      this.skipSeparators();
      if (this.took(/\}/y)) return entries.flat();
      const key = this.take(/[\w\u00C0-\u1FFF\u2C00-\uD7FF.-]+/y) ?? this.operand().join();
      this.skipSpace();
      this.expect(/=/y, '"="');
      this.skipLines();
      entries.push(tableEntry(key, this.statement()));
    }
  }

  private members(target: Values, type?: string): Values {
    let value = target;
    for (let owner = type; ; owner = undefined) {
      if (this.took(/\??\[/y)) {
        value = entriesOf(value, this.enclosed(']').join()) ?? value;
        continue;
      }
      if (!this.took(/(?:\??\.|::)(?:\r?\n\s*)?(?=[a-z\u00C0-\u1FFF\u2C00-\uD7FF_$'"(])/iy)) return value;
      const member = this.take(/[\w\u00C0-\u1FFF\u2C00-\uD7FF]+/y)?.toLowerCase() ?? this.computedMember();
      const args = this.took(/\(/y) ? this.reading.nested(() => this.methodArguments()) : undefined;
      if (this.sees(/\{/y) && /^(where|foreach)$/.test(member)) this.bracketed();
      const entries = args ? undefined : entriesOf(value, member);
      if (entries) value = entries;
      else if (SAME_VALUE.test(member)) continue;
      else if (!args) value = owner === 'environmentvariabletarget' ? [member] : derivedFrom(value);
      else if (owner) value = this.reading.call(`[${owner}]::${member}`, args);
      else value = derivedFrom([...value, ...this.reading.call(`.${member}()`, [value, ...args])]);
    }
  }

  private computedMember(): string {
    if (this.variableName() === undefined && !this.string() && !this.bracketed())
      this.fail('a name is missing');
    return UNKNOWN;
  }

  private methodArguments(): Values[] {
    this.skipLines();
    const args = this.sees(/\)/y) ? [] : this.list();
    this.skipLines();
    this.expect(/\)/y, 'a closing parenthesis');
    return args;
  }
}
