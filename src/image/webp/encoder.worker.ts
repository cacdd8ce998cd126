import create from '@jsquash/webp/codec/enc/webp_enc.js';
import { serveEncoder } from '../wasm/thread.ts';

serveEncoder(create);
