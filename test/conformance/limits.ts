// The limits that conformance runs with, and the proof that a device has them.

import { assert } from 'chai';
import { limitsOf } from '../support/device.ts';
import { openBench } from '../support/rig.ts';

/** The specification's values, for the limits in which the three kinds of device differ. */
const DEFAULTS = {
  maxTextureDimension2D: 8192,
  maxComputeInvocationsPerWorkgroup: 256,
  minStorageBufferOffsetAlignment: 256,
  minUniformBufferOffsetAlignment: 256,
};
const COMPATIBILITY = {
  ...DEFAULTS,
  maxTextureDimension2D: 4096,
  maxComputeInvocationsPerWorkgroup: 128,
};

const isCore = ({ features }) => features.has('core-features-and-limits');

/** Each opens a bench, and fails unless its device has the limits of that name. */
export const openWithLimits = {
  async default(gpu) {
    const bench = await openBench(gpu);
    assert.include(limitsOf(bench.device), DEFAULTS);
    assert.isTrue(isCore(bench.device));
    return bench;
  },

  /** Every limit at the adapter's value. */
  async best(gpu) {
    const adapter = await gpu.requestAdapter();
    assert.exists(adapter, 'the adapter');
    const requiredLimits = limitsOf(adapter);
    const bench = await openBench(gpu, { requiredLimits });
    const limits = limitsOf(bench.device);
    assert.deepEqual(limits, requiredLimits);
    // An adapter that offers only the defaults would test nothing new.
    assert.isAtLeast(limits.maxTextureDimension2D, 16384);
    assert.isAtMost(limits.minStorageBufferOffsetAlignment, 64);
    assert.isAtMost(limits.minUniformBufferOffsetAlignment, 64);
    return bench;
  },

  async compatibility(gpu) {
    const bench = await openBench(gpu, {}, { featureLevel: 'compatibility' });
    assert.include(limitsOf(bench.device), COMPATIBILITY);
    assert.isFalse(isCore(bench.device));
    return bench;
  },
};
