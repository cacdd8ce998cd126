import { signal } from '@preact/signals';

export interface Choice<Value> {
  readonly label: string;
  readonly value: Value;
  readonly tone?: 'primary' | 'danger';
}

interface Question<Value> {
  readonly title: string;
  readonly detail: string;
  readonly choices: readonly Choice<Value>[];
}

export const question = signal<(Question<unknown> & { answer(value?: unknown): void }) | undefined>(
  undefined,
);

/** Asks in a dialog, which also offers Cancel. That gives nothing. */
export function ask<const Value>(asked: Question<Value>): Promise<Value | undefined> {
  question.peek()?.answer();
  return new Promise((resolve) => {
    const answer = (value?: unknown): void => {
      if (question.peek()?.answer === answer) question.value = undefined;
      resolve(value as Value | undefined);
    };
    question.value = { ...asked, answer };
  });
}
