import type { Op } from '../plan/ops.ts';
import type { Commands } from './commands.ts';
import { encodeMip, encodeMipChain } from './mips.ts';
import { encodePatches, encodeSaveTiles } from './patches.ts';
import { encodeStrips } from './strips.ts';
import { encodeExport, encodeImport, encodeRead } from './transfers.ts';

type Encoder<Kind> = (commands: Commands, op: Op & { readonly kind: Kind }) => void;

const ENCODERS: { readonly [Kind in Op['kind']]: Encoder<Kind> } = {
  patches: encodePatches,
  kernel: (commands, op) => op.encode(commands as never),
  strips: encodeStrips,
  'save-tiles': encodeSaveTiles,
  mip: encodeMip,
  'mip-chain': encodeMipChain,
  export: encodeExport,
  import: encodeImport,
  read: encodeRead,
};

export function encodeOp(commands: Commands, op: Op): void {
  (ENCODERS[op.kind] as Encoder<Op['kind']>)(commands, op);
}
