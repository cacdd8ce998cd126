import { expose } from 'comlink';
import { findLayout } from './islands.ts';

expose(findLayout);
