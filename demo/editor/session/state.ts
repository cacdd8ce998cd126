// Where the open work is kept.

import { signal } from '@preact/signals';
import type { Room } from '../share/room.ts';
import type { SaveRecord } from '../storage/record.ts';

export const record = signal<SaveRecord | undefined>(undefined);

/** Where it is shared, if it is. */
export const room = signal<Room | undefined>(undefined);
