// What placements look like. A look is an entity's mesh with one set of materials; look N is entity N as registered.
import {
  Box3,
  type BufferGeometry,
  Color,
  DoubleSide,
  Material,
  Mesh,
  MeshBasicMaterial,
  MeshLambertMaterial,
  MeshStandardMaterial,
  OctahedronGeometry,
  SRGBColorSpace,
  Texture,
  Vector3,
} from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import type { Entity, Triple } from './preview';

export interface Look {
  parts: { geometry: BufferGeometry; material: Material }[];
  box: Box3;
  triangles: number;
  /** It stands in for an entity that shows nothing, such as a light. */
  isMarker: boolean;
}

export const colorOf = (color: Triple) => new Color().setRGB(...color, SRGBColorSpace);

function makeLook(parts: Look['parts'], isMarker: boolean): Look {
  const box = new Box3();
  let triangles = 0;
  for (const { geometry } of parts) {
    geometry.computeBoundingBox();
    box.union(geometry.boundingBox as Box3);
    triangles += (geometry.index ?? geometry.attributes.position).count / 3;
  }
  return { parts, box, triangles, isMarker };
}

function texturesOf(material: Material): Texture[] {
  return Object.values(material).filter((value) => value instanceof Texture);
}

function adapt(material: Material): Material {
  // Kit floors and panels often have one side only, and must still stop light.
  material.shadowSide = DoubleSide;
  return material;
}

const plainMaterials = new WeakMap<Material, Material>();

/** With `plain`, a twin without reflections, which is several times as quick to draw without a graphics card. */
export function shading(material: Material, plain: boolean): Material {
  if (!(material instanceof MeshStandardMaterial)) return material;
  if (!plain) {
    for (const texture of texturesOf(material)) texture.anisotropy = 4;
    return material;
  }
  let twin = plainMaterials.get(material);
  if (!twin) {
    const { color, map, emissive, emissiveMap, emissiveIntensity, flatShading } = material;
    const made = new MeshLambertMaterial({ color, map, emissive, emissiveMap, emissiveIntensity, flatShading });
    Material.prototype.copy.call(made, material);
    material.addEventListener('dispose', () => made.dispose());
    plainMaterials.set(material, made);
    twin = made;
  }
  return twin;
}

const averages = new WeakMap<Material, Color>();

/** The colour of a look from far away. */
export function averageColor(look: Look): Color {
  const material = look.parts[0].material as MeshStandardMaterial;
  let color = averages.get(material);
  if (color) return color;
  color = material.color.clone();
  const context = material.map && new OffscreenCanvas(1, 1).getContext('2d');
  if (context) {
    context.imageSmoothingQuality = 'high';
    context.drawImage(material.map?.image as ImageBitmap, 0, 0, 1, 1);
    const [red, green, blue] = context.getImageData(0, 0, 1, 1).data;
    color.multiply(colorOf([red / 255, green / 255, blue / 255]));
  }
  averages.set(material, color);
  return color;
}

export class Looks {
  private readonly markers = new Map<string, Look>();

  private constructor(
    readonly hash: string,
    private readonly looks: Map<number, Look>,
  ) {}

  /** Each node of the file is a look, whose number is the node's key. */
  static async load(hash: string, file: ArrayBuffer): Promise<Looks> {
    // KTX2 needs a transcoder as large as the rest of the page, so those textures are left out.
    const loader = new GLTFLoader().register(() => ({
      name: 'KHR_texture_basisu',
      loadTexture: () => null,
    }));
    const looks = new Map<number, Look>();
    for (const node of (await loader.parseAsync(file, '')).scene.children) {
      const parts: Look['parts'] = [];
      node.traverse((object) => {
        if (object instanceof Mesh) parts.push({ geometry: object.geometry, material: adapt(object.material) });
      });
      if (parts.length) looks.set(Number.parseInt(node.userData.key, 16), makeLook(parts, false));
    }
    return new Looks(hash, looks);
  }

  get(look: number, entity: Entity, cell: number): Look {
    return this.looks.get(look) ?? this.marker(entity.light ? entity.color : [0.25, 0.8, 0.95], cell * 0.03);
  }

  private marker(color: Triple, radius: number): Look {
    const name = `${color} ${radius}`;
    const look =
      this.markers.get(name) ??
      makeLook(
        [{ geometry: new OctahedronGeometry(radius), material: new MeshBasicMaterial({ color: colorOf(color) }) }],
        true,
      );
    this.markers.set(name, look);
    return look;
  }

  dispose(): void {
    for (const { geometry, material } of [...this.looks.values(), ...this.markers.values()].flatMap((at) => at.parts)) {
      for (const each of [geometry, material, ...texturesOf(material)]) each.dispose();
    }
  }
}

/** How far a look reaches from its pivot. */
export function reachOf({ box }: Look): number {
  return new Vector3().copy(box.min).negate().max(box.max).length();
}
