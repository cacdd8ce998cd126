export type PatchErrorCode =
  | 'invalid-argument'
  | 'limit'
  | 'format-mismatch'
  | 'unsupported-texture'
  | 'wrong-owner'
  | 'wrong-state'
  | 'destroyed'
  | 'device-lost'
  | 'out-of-memory'
  | 'bad-image'
  | 'load-failed'
  | 'bad-entry'
  | 'newer-format'
  | 'other-mesh'
  | 'drift'
  | 'late-undo';

/** Every refusal of texpatch. The call that threw it has changed nothing. */
export class PatchError extends Error {
  override readonly name = 'PatchError';
  readonly code: PatchErrorCode;

  constructor(code: PatchErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

export const outOfMemory = (fault: string): PatchError =>
  new PatchError(
    'out-of-memory',
    `The GPU ran out of memory, so ${fault}. Destroy what you can spare, or use a smaller size.`,
  );
