/** @deprecated Import from edit-target.ts. */
export { type EditTarget as Ledger, historyTarget as historyLedger } from './edit-target.ts';
