/** Remembers each key's result. A promise that fails is forgotten, so that the next call tries again. */
export function memo<K, V>(make: (key: K) => V): (key: K) => V {
  const made = new Map<K, V>();
  return (key) => {
    if (made.has(key)) return made.get(key) as V;
    const value = make(key);
    made.set(key, value);
    if (value instanceof Promise) value.catch(() => made.delete(key));
    return value;
  };
}

export function once<V>(make: () => V): () => V {
  const remembered = memo<undefined, V>(make);
  return () => remembered(undefined);
}

/** As `memo`, but a result is let go with its key. */
export function weakMemo<Key extends object, Value>(make: (key: Key) => Value): (key: Key) => Value {
  const made = new WeakMap<Key, Value>();
  return (key) => (made.has(key) ? made : made.set(key, make(key))).get(key) as Value;
}
