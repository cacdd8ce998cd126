import { text } from '../check/values.ts';
import { PatchError } from '../common/errors.ts';
import {
  type Argument,
  type ParameterType,
  parseArgument,
  splitArguments,
  splitMessage,
} from './parse.ts';

/** The key of the method that runs a job in its turn, for `shareNode`. */
export const IN_TURN: unique symbol = Symbol('in turn');

export interface Message<Node> {
  /** In order. */
  readonly parameters?: Readonly<Record<string, ParameterType>>;
  /** Whether the arguments may be left out, all together. */
  readonly optional?: boolean;
  /** Later messages wait for a promise that it returns. */
  // biome-ignore lint/suspicious/noExplicitAny: each message states its own parameters.
  run(this: Node, ...args: any[]): unknown;
}

/** A class's own messages, by name. `Node` is the class. */
// biome-ignore lint/suspicious/noExplicitAny: a subclass's messages need more of `this` than its base has.
export type Messages<Node = any> = Readonly<Record<string, Message<Node>>>;

/** The messages of a class and of its bases, by name in lower case. */
function messagesOf(type: typeof MessageNode): Map<string, Message<MessageNode>> {
  const table = type === MessageNode ? new Map() : messagesOf(Object.getPrototypeOf(type));
  for (const [name, message] of Object.entries(type.messages))
    table.set(name.toLowerCase(), message);
  return table;
}

function usage(name: string, { parameters = {}, optional }: Message<MessageNode>): string {
  const list = Object.keys(parameters).join(' ');
  return `${name} ${optional ? `[${list}]` : list}`.trimEnd();
}

function parse(name: string, message: Message<MessageNode>, given: readonly unknown[]): Argument[] {
  const parameters = Object.entries(message.parameters ?? {});
  const types = parameters.map(([, type]) => type);
  const [first] = given;
  const args =
    given.length === 1 && typeof first === 'string' ? splitArguments(first, types) : given;
  if (args.length !== parameters.length && !(message.optional && args.length === 0)) {
    const count = `${args.length} argument${args.length === 1 ? '' : 's'}`;
    const hint =
      args.length > parameters.length ? ' A comma parts arguments; decimals take a point.' : '';
    const fault = `The message "${name}" has ${count}; write "${usage(name, message)}".${hint}`;
    throw new PatchError('invalid-argument', fault);
  }
  return args.map((value, i) =>
    parseArgument(`In "${usage(name, message)}", ${parameters[i][0]}`, value, types[i]),
  );
}

/** An object that is driven by messages, typed or as text, which run in the order of their calls. */
export class MessageNode {
  /** A subclass declares its own, and inherits the rest. */
  static messages: Messages = {};

  #table: Map<string, Message<MessageNode>> | undefined;
  /** Settles when all that is queued has run. There is none while nothing waits. */
  #queue: Promise<unknown> | undefined;
  #running = false;

  /** Runs a message: at once, unless an earlier one is still at work. A refusal rejects. */
  async message(name: string, ...args: Argument[]): Promise<void> {
    await this[IN_TURN](this.#prepare(name, args));
  }

  /** Runs a message without waiting its turn, from within the message whose turn it is. */
  protected async run(name: string, ...args: Argument[]): Promise<void> {
    await this.#prepare(name, args)();
  }

  /** @internal Runs a job in its turn. */
  [IN_TURN](job: () => unknown): unknown {
    if (this.#running) return job();
    const start = (): unknown => {
      this.#running = true;
      try {
        return job();
      } finally {
        this.#running = false;
      }
    };
    const result = this.#queue ? this.#queue.then(start) : start();
    if (result instanceof Promise) {
      const finish = (): void => {
        if (this.#queue === queue) this.#queue = undefined;
      };
      const queue = result.then(finish, finish);
      this.#queue = queue;
    }
    return result;
  }

  #prepare(line: unknown, args: readonly unknown[]): () => unknown {
    const [name, rest] = splitMessage(text('The message', line));
    this.#table ??= messagesOf(this.constructor as typeof MessageNode);
    const message = this.#table.get(name);
    if (!message) {
      const valid = [...this.#table].map((entry) => usage(...entry)).join(', ');
      throw new PatchError(
        'invalid-argument',
        `There is no message "${name.slice(0, 60)}"; send one of: ${valid}.`,
      );
    }
    const given = args.slice(0, args.findLastIndex((value) => value !== undefined) + 1);
    const parsed = parse(name, message, rest ? [rest, ...given] : given);
    return () => message.run.apply(this, parsed);
  }
}
