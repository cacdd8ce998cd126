import type { Op } from '../plan/ops.ts';
import type { Commands } from './commands.ts';
import type { Context } from './context.ts';
import { encodeMip, encodeMipChain } from './mips.ts';
import { encodePatches, encodeSaveTiles } from './patches.ts';
import { encodeStrips } from './strips.ts';
import { encodeExport, encodeImport, encodeRead } from './transfers.ts';

export function encodeOp(commands: Commands, context: Context, op: Op): void {
  switch (op.kind) {
    case 'patches':
      encodePatches(commands, context, op);
      break;
    case 'strips':
      encodeStrips(commands, context, op);
      break;
    case 'save-tiles':
      encodeSaveTiles(commands, context, op);
      break;
    case 'mip':
      encodeMip(commands, context, op);
      break;
    case 'mip-chain':
      encodeMipChain(commands, context, op);
      break;
    case 'export':
      encodeExport(commands, context, op);
      break;
    case 'import':
      encodeImport(commands, context, op);
      break;
    case 'read':
      encodeRead(commands, op);
      break;
  }
}
