import {
  type Command,
  forEachChild,
  type ParsedScript,
  parse,
  type Redirection,
  type SyntaxNode,
} from 'unbash';
import { BashWords } from './bash-words.ts';
import { DEEPEST_NESTING, LimitError, TOO_DEEP } from './limits.ts';
import type { Reading } from './reading.ts';
import { UNKNOWN, type Values } from './values.ts';

/** Records the commands of a bash script, and returns what it would print. */
export function readBash(text: string, reading: Reading): Values {
  if (openExpansions(text) > 2 * DEEPEST_NESTING) throw new LimitError(TOO_DEEP);
  return new BashReader(reading).whole(parse(text));
}

/** A rough count, which ignores quoting: the parser takes seconds over thousands of open expansions. */
function openExpansions(text: string): number {
  let [open, most] = [0, 0];
  for (const [token] of text.matchAll(/[$<>]\(|\$\{|[)}]/g)) {
    open = Math.max(0, open + (token.length === 2 ? 1 : -1));
    most = Math.max(most, open);
  }
  return most;
}

class BashReader {
  private readonly words: BashWords;
  private readonly functions = new Map<string, SyntaxNode>();
  private readonly uncalled = new Set<SyntaxNode>();
  private readonly running = new Set<SyntaxNode>();

  constructor(private readonly reading: Reading) {
    this.words = new BashWords(reading, (node) => this.visit(node));
  }

  whole(script: ParsedScript): Values {
    const output = this.visit(script);
    // A trap or another shell may call these.
    for (const body of this.uncalled) this.callFunction(body, [[UNKNOWN]]);
    return output;
  }

  private visit(node: SyntaxNode, input?: Values): Values {
    switch (node.type) {
      case 'Script':
        for (const { message } of node.errors ?? []) this.reading.problems.push(message);
        return this.children(node, input);
      case 'Command':
        return this.command(node, input);
      case 'Pipeline':
        return (
          node.commands.reduce<Values | undefined>((piped, next) => this.visit(next, piped), input) ?? []
        );
      case 'Redirected':
        return this.visit(node.command, this.redirect(node.redirects) ?? input);
      case 'Subshell':
        return this.reading.inSubprocess(() => this.visit(node.body, input));
      case 'For':
      case 'Select': {
        const values = node.wordlist?.flatMap((word) => this.words.expand(word).flat());
        this.reading.assign(node.name.value, 'bash', values ?? this.reading.variable('@', 'bash'));
        return this.reading.nested(() => this.visit(node.body, input));
      }
      case 'Function':
        this.functions.set(node.name.value, node.body);
        this.uncalled.add(node.body);
        return [];
      case 'If':
      case 'While':
      case 'Case':
      case 'BraceGroup':
      case 'ArithmeticFor':
        return this.reading.nested(() => this.children(node, input));
      case 'CommandExpansion':
      case 'ArithmeticCommandExpansion':
      case 'ProcessSubstitution':
        return this.reading.inSubprocess(() => this.children(node, input));
      case 'Word':
        this.words.expand(node);
        return [];
      default:
        return this.children(node, input);
    }
  }

  private children(node: SyntaxNode, input?: Values): Values {
    const outputs: Values[] = [];
    forEachChild(node, (child) => void outputs.push(this.visit(child, input)));
    return outputs.flat();
  }

  private command(node: Command, piped?: Values): Values {
    this.reading.countText(['']);
    // Before a command name, an assignment holds for that command alone.
    const settings = node.prefix
      .filter((item) => item.type === 'Assignment')
      .map((item) => this.words.assign(item, !node.name));
    const args = node.args.flatMap((arg) =>
      arg.type === 'Assignment' ? [this.words.assign(arg)] : this.words.expand(arg),
    );
    const input = this.redirect(node.redirects) ?? piped;
    if (!node.name) return node.redirects.length > 0 ? [UNKNOWN] : [];
    const body = this.functions.get(node.name.value);
    if (body && !this.running.has(body)) return this.callFunction(body, args, input);
    if (settings.length > 0) this.reading.run('bash', [['export'], ...settings]);
    return this.reading.run('bash', [...this.words.expand(node.name), ...args], input);
  }

  private callFunction(body: SyntaxNode, args: Values[], input?: Values): Values {
    this.uncalled.delete(body);
    this.running.add(body);
    const outer = this.reading.variable('@', 'bash');
    setPositionals(this.reading, args.flat());
    const output = this.visit(body, input);
    setPositionals(this.reading, outer);
    this.running.delete(body);
    return output;
  }

  /** Records the files that are opened, and returns what stdin then holds. */
  private redirect(redirections: readonly Redirection[]): Values | undefined {
    let input: Values | undefined;
    for (const redirection of redirections) {
      if (redirection.type === 'HereDoc') {
        const { parts, text } = redirection.body;
        input = parts ? this.words.join(parts) : [text];
        continue;
      }
      const targets = redirection.target ? this.words.expand(redirection.target).flat() : [];
      if (redirection.type === 'HereString') input = targets;
      else if (redirection.operator === '<') {
        this.reading.redirect('read', targets);
        input = redirection.target?.text.startsWith('<(') ? this.words.substituted : [UNKNOWN];
      } else if (!(redirection.operator.endsWith('&') && /^(\d+-?|-)$/.test(targets[0] ?? ''))) {
        this.reading.redirect('write', targets);
      }
    }
    return input;
  }
}

export function setPositionals(reading: Reading, args: Values): void {
  for (const all of ['@', '*']) reading.assign(all, 'bash', args);
  for (let index = 0; index < 9; index++) reading.assign(String(index + 1), 'bash', [args[index] ?? UNKNOWN]);
}
