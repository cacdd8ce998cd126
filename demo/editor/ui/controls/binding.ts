/** What a control shows and sets: a signal, or anything else with such a `value`. */
export interface Binding<Value> {
  value: Value;
}

export function bind<Value>(first: Value, set: (value: Value) => unknown): Binding<Value> {
  let value = first;
  return {
    get value() {
      return value;
    },
    set value(next) {
      value = next;
      set(next);
    },
  };
}
