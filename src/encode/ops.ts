import type { Op } from '../plan/ops.ts';
import type { Commands } from './commands.ts';
import { encodeMip, encodeMipChain } from './mips.ts';
import { encodePatches, encodeSaveTiles } from './patches.ts';
import { encodeStrips } from './strips.ts';
import { encodeExport, encodeImport, encodeRead, encodeUpload } from './transfers.ts';

export function encodeOp(commands: Commands, op: Op): void {
  switch (op.kind) {
    case 'patches':
      encodePatches(commands, op);
      break;
    case 'strips':
      encodeStrips(commands, op);
      break;
    case 'save-tiles':
      encodeSaveTiles(commands, op);
      break;
    case 'mip':
      encodeMip(commands, op);
      break;
    case 'mip-chain':
      encodeMipChain(commands, op);
      break;
    case 'export':
      encodeExport(commands, op);
      break;
    case 'import':
      encodeImport(commands, op);
      break;
    case 'upload':
      encodeUpload(commands, op);
      break;
    case 'read':
      encodeRead(commands, op);
      break;
  }
}
