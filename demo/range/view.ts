// The camera, the lights and the insets that show the dummy's maps.

import { sRGBTransferEOTF, texture } from 'three/tsl';
import {
  DirectionalLight,
  HemisphereLight,
  Mesh,
  MeshBasicNodeMaterial,
  type MeshStandardMaterial,
  type Node,
  type Object3D,
  PerspectiveCamera,
  PlaneGeometry,
  Raycaster,
  Scene,
  type Texture,
  Vector2,
  type WebGPURenderer,
} from 'three/webgpu';

function lamp(colour: number, intensity: number, x: number, y: number, z: number): Object3D {
  const light = new DirectionalLight(colour, intensity);
  light.position.set(x, y, z);
  return light;
}

/** Squares that show the stored values of each map, top row first. */
function createInsets({ map, normalMap, roughnessMap }: MeshStandardMaterial): Mesh[] {
  const [colour, normal, roughness] = [map, normalMap, roughnessMap].map((it) =>
    texture(it as Texture),
  );
  const colours = [colour.rgb, sRGBTransferEOTF(normal.rgb), sRGBTransferEOTF(roughness.ggg)];
  return (colours as Node<'vec3'>[]).map(
    (colorNode) => new Mesh(new PlaneGeometry(), new MeshBasicNodeMaterial({ colorNode })),
  );
}

export class View {
  readonly #renderer: WebGPURenderer;
  readonly #camera = new PerspectiveCamera(28, 1, 0.1, 20);
  readonly #scene = new Scene();
  readonly #insets: Mesh[];

  constructor(renderer: WebGPURenderer, dummy: Mesh<Mesh['geometry'], MeshStandardMaterial>) {
    this.#renderer = renderer;
    this.#insets = createInsets(dummy.material);
    this.#scene.add(
      dummy,
      this.#camera.add(...this.#insets),
      new HemisphereLight(0xdfe8ff, 0x4a3c30, 1),
      // The key light comes from the side, which brings out the dents.
      lamp(0xfff0dc, 2.6, -2, 2, 2.2),
      lamp(0x9cc2ff, 1.6, 3, 1, -0.5),
    );
  }

  /** Fits the dummy to the canvas, and puts each inset behind the top square of its element. */
  resize(frames: Iterable<Element>, pixelRatio: number): void {
    const box = this.#renderer.domElement.getBoundingClientRect();
    this.#renderer.setDrawingBufferSize(box.width, box.height, pixelRatio);
    const camera = this.#camera;
    camera.aspect = box.width / box.height;
    // A narrow view steps back and aside, to keep the dummy clear of the insets.
    const narrowness = Math.max(1.25 / camera.aspect - 1, 0);
    camera.position.set(0.3 * narrowness, 1.3, 4.3 + 3 * narrowness);
    camera.lookAt(camera.position.x, 0.88, 0);
    camera.updateProjectionMatrix();

    const perPixel = camera.getViewSize(1, new Vector2()).y / box.height;
    [...frames].forEach((frame, i) => {
      const { x, y, width } = frame.getBoundingClientRect();
      const right = x - box.x + (width - box.width) / 2;
      const down = y - box.y + (width - box.height) / 2;
      this.#insets[i].position.set(right * perPixel, -down * perPixel, -1);
      this.#insets[i].scale.set(width * perPixel, -width * perPixel, 1);
    });
  }

  /** The ray through a point of the canvas, each from 0 to 1, from the top left. */
  rayAt(x: number, y: number): Raycaster {
    const raycaster = new Raycaster();
    raycaster.setFromCamera(new Vector2(2 * x - 1, 1 - 2 * y), this.#camera);
    return raycaster;
  }

  draw(): void {
    this.#renderer.render(this.#scene, this.#camera);
  }
}
