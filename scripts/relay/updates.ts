// Reads a Yjs update without applying it: to check it, or to cut it into smaller updates.

import * as decoding from 'lib0/decoding';
import * as encoding from 'lib0/encoding';
import * as Y from 'yjs';

type Struct = Y.Item | Y.GC | Y.Skip;
type DeleteSet = ReturnType<typeof Y.createDeleteSet>;

/** Consecutive structs of one client, encoded. An update may have only one run for each client. */
interface Run {
  readonly clock: number;
  readonly structs: Uint8Array[];
}

const NO_DELETIONS = Uint8Array.of(0);

/** Leaves binary content in the update's buffer, where Yjs's own decoder would copy it. */
class ViewDecoder extends Y.UpdateDecoderV1 {
  override readBuf(): Uint8Array {
    return decoding.readVarUint8Array(this.restDecoder);
  }
}

const decode = (update: Uint8Array): { structs: Struct[]; ds: DeleteSet } =>
  Y.decodeUpdateV2(update, ViewDecoder);

/** The ids that a document must have before it can integrate `struct`. */
function dependenciesOf(struct: Struct): Y.ID[] {
  if (!(struct instanceof Y.Item)) return [];
  return [struct.origin, struct.rightOrigin, struct.parent].filter((id) => id instanceof Y.ID);
}

/** Throws for a malformed update, of which `applyUpdate` might apply a part before it threw. */
export function checkUpdate(update: Uint8Array): void {
  const { structs, ds } = decode(update);
  for (const struct of structs) {
    const { client, clock } = struct.id;
    if (struct.length === 0) throw new RangeError('a struct is empty');
    if (dependenciesOf(struct).some((id) => id.client === client && id.clock >= clock)) {
      throw new RangeError('a struct depends on a later one');
    }
  }
  for (const ranges of ds.clients.values()) {
    if (ranges.some(({ len }) => len === 0)) throw new RangeError('a deleted range is empty');
  }
}

/**
 * Each client's structs by rising clock, interleaved so that none precedes what it depends on.
 * A receiver keeps early structs as `pendingStructs`, and encodes them again at every update.
 */
function* inDependencyOrder(structs: readonly Struct[]): Generator<Struct> {
  // Reversed, so that a client's next struct is the last of its list.
  const left = new Map<number, Struct[]>();
  for (const struct of structs.toReversed()) {
    const list = left.get(struct.id.client);
    if (list) list.push(struct);
    else left.set(struct.id.client, [struct]);
  }
  const isLeft = ({ client, clock }: Y.ID): boolean =>
    (left.get(client)?.at(-1)?.id.clock ?? Infinity) <= clock;

  for (const [client, list] of left) {
    // Each id on the stack is awaited by the next struct of the client below it.
    const stack = [Y.createID(client, list[0]?.id.clock ?? 0)];
    const onStack = new Set([client]);
    while (stack.length > 0) {
      const awaited = stack[stack.length - 1];
      if (!isLeft(awaited)) {
        stack.pop();
        onStack.delete(awaited.client);
        continue;
      }
      const next = left.get(awaited.client) as Struct[];
      // A dependency on a client that is on the stack is a cycle, which no order would mend.
      const missing = dependenciesOf(next[next.length - 1]).find(
        (id) => isLeft(id) && !onStack.has(id.client),
      );
      if (missing) {
        stack.push(missing);
        onStack.add(missing.client);
      } else {
        yield next.pop() as Struct;
      }
    }
  }
}

function encodeStruct(struct: Struct): Uint8Array {
  const encoder = new Y.UpdateEncoderV1();
  struct.write(encoder, 0);
  return encoder.toUint8Array();
}

function encodeDeleteSet({ clients }: DeleteSet): Uint8Array {
  return encoding.encode((encoder) => {
    encoding.writeVarUint(encoder, clients.size);
    for (const [client, ranges] of clients) {
      encoding.writeVarUint(encoder, client);
      encoding.writeVarUint(encoder, ranges.length);
      for (const { clock, len } of ranges) {
        encoding.writeVarUint(encoder, clock);
        encoding.writeVarUint(encoder, len);
      }
    }
  });
}

function encodeUpdate(runs: ReadonlyMap<number, Run>, deleteSet: Uint8Array): Uint8Array {
  return encoding.encode((encoder) => {
    encoding.writeVarUint(encoder, runs.size);
    // Yjs writes higher clients first, and `mergeUpdates` relies on that.
    for (const [client, { clock, structs }] of [...runs].sort(([a], [b]) => b - a)) {
      encoding.writeVarUint(encoder, structs.length);
      encoding.writeVarUint(encoder, client);
      encoding.writeVarUint(encoder, clock);
      for (const struct of structs) encoding.writeUint8Array(encoder, struct);
    }
    encoding.writeUint8Array(encoder, deleteSet);
  });
}

/**
 * Cuts `update` into updates of about `pieceBytes` that, applied in order, do what it does. A
 * larger struct makes a larger piece. The last piece has the whole delete set, so that a receiver
 * whose link is cut has lost nothing that the rest would replace.
 */
export function* splitUpdate(
  update: Uint8Array,
  pieceBytes: number,
): Generator<{ piece: Uint8Array; last: boolean }> {
  if (update.length <= pieceBytes) {
    yield { piece: update, last: true };
    return;
  }
  const { structs, ds } = decode(update);
  let runs = new Map<number, Run>();
  let bytes = 0;
  for (const struct of inDependencyOrder(structs)) {
    const encoded = encodeStruct(struct);
    if (runs.size > 0 && bytes + encoded.length > pieceBytes) {
      yield { piece: encodeUpdate(runs, NO_DELETIONS), last: false };
      runs = new Map();
      bytes = 0;
    }
    const { client, clock } = struct.id;
    const run = runs.get(client);
    if (run) run.structs.push(encoded);
    else runs.set(client, { clock, structs: [encoded] });
    bytes += encoded.length;
  }
  yield { piece: encodeUpdate(runs, encodeDeleteSet(ds)), last: true };
}
