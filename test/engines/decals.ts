// `adoptModel`, in any 3D engine. A unit is 64 pixels wide and 32 high, so each decal is 32 a side.

async function landing(kit, options) {
  const figure = await kit.figure(options);
  const model = await kit.adoptModel(kit.renderer, figure.object);
  const color = model.patcher.createSource(kit.quarters(kit.COLOURS));
  // A second pose must not find the first one's triangles.
  for (const amount of options.posed ? [1, 0.4] : [0]) {
    if (options.posed) await figure.pose(amount);
    for (const surface of model.surfaces) surface.fill([0, 0, 0, 255]);
    model.patcher.submit();
    const before = await figure.frame();
    kit.assert.isTrue(model.project(figure.pick(68, 30), { color }, { size: [0.5, 1] }));
    model.patcher.submit();
    const after = await figure.frame();
    const isEdge = (offset) => [0, 16].some((edge) => Math.abs(Math.abs(offset) - edge) < 3);
    for (let y = 0; y < 64; y++) {
      for (let x = 0; x < 128; x++) {
        const [right, down] = [x - 68, y - 30];
        const reach = Math.max(Math.abs(right), Math.abs(down));
        if (reach < 19 && (isEdge(right) || isEdge(down))) continue;
        const quarter = (right > 0 ? 1 : 0) + (down > 0 ? 2 : 0);
        const expected = reach < 16 ? kit.COLOURS[quarter] : kit.pixel(before, x, y);
        const off = kit.pixel(after, x, y).some((it, i) => Math.abs(it - expected[i]) > 60);
        if (off) kit.assert.deepEqual(kit.pixel(after, x, y), expected, `pixel ${x}, ${y}`);
      }
    }
  }
  await model.release();
}

async function lighting(kit, variants) {
  for (const options of variants) {
    const figure = await kit.figure({ lit: true, ...options });
    const model = await kit.adoptModel(kit.renderer, figure.object, {
      maps: ['normal'],
      create: 64,
    });
    const [right, up, down, left] = kit.LEANING;
    const leaning = options.dx ? [right, down, up, left] : kit.LEANING;
    const source = model.patcher.createSource(kit.quarters(leaning));
    const normal = options.dx ? { source, normalFormat: 'dx' } : source;
    await figure.frame();
    model.project(figure.pick(64, 32), { normal }, { size: [0.5, 1] });
    model.patcher.submit();
    const frame = await figure.frame();
    const reds = [24, 40].flatMap((y) => [56, 72].map((x) => kit.pixel(frame, x, y)[0]));
    const falls = reds.slice(1).every((red, i) => red < reds[i] - 10);
    kit.assert(falls, `${JSON.stringify(options)} is lit as ${reds}`);
    await model.release();
  }
}

/** `own` has the variants of `kit.figure` that only this engine has. */
export function testDecals(inPage, example, own) {
  const posed = { moved: true, posed: true, warped: true, rotated: true };
  const places = {
    'a moved, skinned and morphed mesh with two materials and a texture transform': posed,
    'two mirrored meshes with unflipped textures': {
      split: true,
      mirrored: true,
      unflipped: true,
      turned: true,
    },
    'the back of a double-sided mesh': { behind: true, moved: true },
    ...own.places,
  };
  for (const [name, options] of Object.entries(places))
    inPage(`a decal lands upright under the hit, on ${name}`, landing, options);

  inPage('a normal decal lights the right way', lighting, [
    {},
    { unflipped: true, inverted: true, moved: true, turned: true },
    { unflipped: true, warped: true, mirrored: true, dx: true },
    { tangents: true, mirrored: true, warped: true },
    { behind: true },
    { bare: true },
    { bare: true, tangents: true },
    ...own.lights,
  ]);

  inPage(
    'the manual’s shot gives a model the maps that it lacks, and they look as none did',
    async (kit, code) => {
      const { assert, pixel } = kit;
      const figure = await kit.figure({ lit: true, bare: true, posed: true });
      await figure.pose(0.5);
      const before = await figure.frame();
      const plain = (colour) => kit.quarters([colour, colour, colour, colour]);
      const scope = {
        renderer: kit.renderer,
        engine: kit.renderer,
        enemy: figure.object,
        raycaster: { intersectObject: () => [figure.pick(64, 32)] },
        scene: figure.scene,
        x: 64.5,
        y: 32.5,
        images: [[0, 255, 0], kit.LEANING[0], [77, 77, 77]].map(plain),
      };
      const modules = { 'texpatch/three': kit.entry, 'texpatch/babylon': kit.entry };
      const model = await kit.runExample(code, modules, scope, 'model');
      const after = await figure.frame();
      const [red, green] = pixel(after, 64, 32);
      assert.isAbove(green, red + 80);
      pixel(before, 90, 32).forEach((it, i) => {
        assert.closeTo(pixel(after, 90, 32)[i], it, 3);
      });
      // Each material has a colour, a normal and a roughness map, and only green of the last is painted.
      assert.lengthOf(model.surfaces, 6);
      const rough = [...(await model.surfaces[4].read()), ...(await model.surfaces[5].read())];
      const values = (channel) => new Set(rough.filter((_, i) => i % 4 === channel));
      assert(values(1).has(77) && values(1).has(204));
      assert.deepEqual([values(0).size, values(2).size], [1, 1]);
      await model.release();
    },
    example.replace('1024', '128'),
  );

  inPage('a clone with copy has the wounds so far, and shares none after', async (kit) => {
    const { assert, renderer } = kit;
    const figure = await kit.figure({ warped: true, rotated: true });
    const first = await kit.adoptModel(renderer, figure.object);
    const color = first.patcher.createSource(kit.quarters(kit.COLOURS));
    const shoot = (model, x) => {
      assert.isTrue(model.project(figure.pick(x, 32), { color }, { size: 0.3 }));
      model.patcher.submit();
      return figure.frame();
    };
    await figure.frame();
    const wounded = await shoot(first, 30);
    const { twin, back } = figure.clone();
    const second = await kit.adoptModel(renderer, twin, { copy: true });
    kit.same(await figure.frame(), wounded, 'clone');
    assert.isFalse(first.project(figure.pick(90, 32), { color }, { size: 0.3 }));
    assert.deepEqual(kit.pixel(await shoot(second, 90), 86, 30), kit.COLOURS[0]);
    back();
    kit.same(await figure.frame(), wounded, 'original');
    await Promise.all([first.release(), second.release()]);
  });

  inPage('refuses a decal that it cannot follow, and paints nothing', async (kit) => {
    const { assert, adoptModel, renderer, rejects, throws } = kit;
    const figure = await kit.figure();
    const { object, mesh, textures } = figure;
    const before = await figure.frame();
    const { material } = mesh;
    const invalid = (options, message) =>
      rejects(adoptModel(renderer, object, options), 'invalid-argument', message);
    await invalid({ maps: ['color', 'colour'], copy: true, create: 8 }, /no "colour" map/);
    await invalid({ maps: ['occlusion'] }, /no "occlusion" map. Pass create/);
    await invalid({ maps: 'color' }, /maps is the string/);
    await rejects(adoptModel(renderer, object, { create: 1e6 }), 'limit', /create/);
    await rejects(adoptModel(renderer, textures[0]), 'invalid-argument', /object is/);
    assert.strictEqual(mesh.material, material);

    const model = await adoptModel(renderer, object);
    const color = model.patcher.createSource(kit.quarters(kit.COLOURS));
    const [hit, box] = [figure.pick(64, 32), { size: 0.5 }];
    const refused = (message, ...args) =>
      throws(() => model.project(...args), 'invalid-argument', message);
    refused(/unknown key "normal"/, hit, { color, normal: color }, box);
    refused(/decals.color is .*createSource/, hit, { color: kit.bitmap }, box);
    refused(/opacity/, hit, { color: { source: color, opacity: 2 } }, box);
    refused(/size is missing/, undefined, { color }, {});
    refused(/hit is an Array/, [hit], { color }, box);
    assert.isFalse(model.project(figure.pick(500, 500), { color }, box));
    model.patcher.submit();
    kit.same(await figure.frame(), before);
    await model.release();
    throws(() => model.project(hit, { color }, box), 'destroyed', /destroyed/);

    const clamped = await kit.figure({ clamped: true, warped: true });
    const other = await adoptModel(renderer, clamped.object);
    await clamped.frame();
    const past = () => other.project(clamped.pick(64, 32), { color }, box);
    throws(past, 'unsupported-texture', /clamped or mirrored along u/);
    await other.release();
  });

  inPage('after prepare, a decal compiles no kernel', async (kit) => {
    const figure = await kit.figure();
    const model = await kit.adoptModel(kit.renderer, figure.object);
    const { device } = model.patcher;
    const color = model.patcher.createSource(kit.quarters(kit.COLOURS));
    await model.prepare();
    model.patcher.submit();
    const before = await figure.frame();
    const compiled = [];
    device.createComputePipeline = (descriptor) => {
      compiled.push(descriptor.label);
      return GPUDevice.prototype.createComputePipeline.call(device, descriptor);
    };
    model.project(figure.pick(64, 32), { color }, { size: 1 });
    model.patcher.submit();
    delete device.createComputePipeline;
    kit.assert.deepEqual(compiled, []);
    kit.assert.isAbove(kit.differences(await figure.frame(), before), 500);
    await model.release();
  });

  inPage('adopts a bare texture', async (kit) => {
    const { wall, decal, patched, at } = kit.opaque;
    const expected = await (await kit.stage(patched.url)).frame();
    const { object, texture, frame, pick } = await kit.stage(wall.url);
    const surface = await kit.adopt(kit.renderer, texture);
    surface.apply(surface.patcher.createSource(decal.texels), at);
    surface.patcher.submit();
    kit.same(await frame(), expected);
    kit.assert.deepEqual(kit.texelAt(surface, pick(3, 5)), { x: 3, y: 5 });
    kit.assert.strictEqual(await kit.adopt(kit.renderer, object), surface);
    await kit.release(surface);
  });
}
