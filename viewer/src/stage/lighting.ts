// The sun, the sky and a level's own lights.
//
// A still picture is the mean of PASSES passes. Each lights the level from another part of the sky, which gives ambient
// occlusion from a plain shadow map, and with another share of its lamps, of which a shader can take only a few.
import {
  AdditiveBlending,
  type Box3,
  BufferGeometry,
  Color,
  DataTexture,
  DirectionalLight,
  EquirectangularReflectionMapping,
  Float32BufferAttribute,
  Group,
  HemisphereLight,
  LinearFilter,
  MathUtils,
  PointLight,
  Points,
  PointsMaterial,
  type Scene,
  type Sphere,
  SpotLight,
  Vector3,
} from 'three';
import type { Batch, Level } from '../level/level';
import { colorOf } from '../level/looks';
import type { Light } from '../level/preview';

export const PASSES = 16;

export const DAY = {
  zenith: '#5b8fd0',
  horizon: '#c3d2e2',
  ground: '#3b424e',
  fill: 0.66,
  sun: { color: '#fff0d8', intensity: 2.4 },
  sky: { color: '#d5e3ff', intensity: 1.7 },
};
export type Mood = typeof DAY;
export const NIGHT: Mood = {
  zenith: '#070c1e',
  horizon: '#1d2a4c',
  ground: '#121724',
  fill: 0.045,
  sun: { color: '#8fadff', intensity: 0.55 },
  sky: { color: '#6f8fe0', intensity: 0.3 },
};

export const TOWARDS_SUN = new Vector3(-0.5, 0.8, 0.45).normalize();
const FILL = { below: '#a9a49f', above: '#eef2ff' };
const LAMP_TYPES = {
  point: { make: () => new PointLight(), most: 16 },
  spot: { make: () => new SpotLight(), most: 8 },
  directional: { make: () => new DirectionalLight(), most: 2 },
};

function makeTexture(width: number, height: number, texel: (x: number, y: number) => number[]): DataTexture {
  const texels = new Uint8Array(4 * width * height);
  for (let index = 0; index < width * height; index++) {
    const values = texel(((index % width) + 0.5) / width, (Math.floor(index / width) + 0.5) / height);
    texels.set(
      values.map((value) => 255 * value),
      4 * index,
    );
  }
  const texture = new DataTexture(texels, width, height);
  return Object.assign(texture, { magFilter: LinearFilter, minFilter: LinearFilter, needsUpdate: true });
}

/** An even light from above, for shadows to be seen by and metals to reflect. */
export function makeEnvironment(): DataTexture {
  const [below, above] = [new Color(FILL.below), new Color(FILL.above)];
  const texture = makeTexture(64, 32, (_, y) => [...below.clone().lerp(above, MathUtils.smoothstep(y, 0.3, 0.6)), 1]);
  texture.mapping = EquirectangularReflectionMapping;
  return texture;
}

const halo = makeTexture(32, 32, (x, y) => [1, 1, 1, Math.max(0, 1 - 2 * Math.hypot(x - 0.5, y - 0.5)) ** 3]);

function makeDistantLight(mapSize: number): DirectionalLight {
  const light = new DirectionalLight();
  light.shadow.mapSize.setScalar(mapSize);
  light.shadow.autoUpdate = false;
  light.shadow.radius = 1.5;
  return light;
}

function aim(light: DirectionalLight, towards: Vector3, { center, radius }: Sphere, box: Box3): void {
  const depth = radius + 2 * (box.max.y - box.min.y);
  light.target.position.copy(center);
  light.position.copy(center).addScaledVector(towards, depth);
  const { shadow } = light;
  shadow.normalBias = (4 * radius) / shadow.mapSize.x;
  shadow.bias = -radius / shadow.mapSize.x / depth;
  Object.assign(shadow.camera, { left: -radius, right: radius, top: radius, bottom: -radius, near: 0, far: 2 * depth });
  shadow.camera.updateProjectionMatrix();
  shadow.needsUpdate = true;
}

/** Vogel's spiral on the unit disc, lifted onto the dome. Passes take its points in a scattered order. */
function partOfSky(pass: number): Vector3 {
  const index = (pass * 7) % PASSES;
  const radius = Math.sqrt((index + 0.5) / PASSES);
  const angle = index * 2.39996323;
  return new Vector3(radius * Math.cos(angle), Math.sqrt(1 - radius * radius), radius * Math.sin(angle));
}

interface LampSet {
  lamps: (PointLight | SpotLight | DirectionalLight)[];
  batches: Batch[];
  /** The placements that get to shine, nearest first. */
  chosen: number[];
}

export class Lighting {
  private readonly sun = makeDistantLight(2048);
  private readonly sky = makeDistantLight(1024);
  /** Stands in for all the passes' skies in a single picture. */
  private readonly dome = new HemisphereLight('white', 'black');
  private readonly environment = makeEnvironment();
  /** Stands in for the environment when the shading is plain. */
  private readonly fill = new HemisphereLight(FILL.above, FILL.below);
  private readonly own = new Group();
  private readonly halos = new Points(
    new BufferGeometry(),
    new PointsMaterial({
      map: halo,
      vertexColors: true,
      blending: AdditiveBlending,
      transparent: true,
      depthWrite: false,
    }),
  );
  private sets: LampSet[] = [];
  private mood = DAY;
  private sunRegion?: Sphere;

  constructor(private readonly scene: Scene) {
    this.halos.frustumCulled = false;
    scene.add(this.sun, this.sun.target, this.sky, this.sky.target, this.dome, this.fill, this.own);
  }

  /** The level's own lights shine at night only. */
  setUp(level: Level, shown: Batch[], mood: Mood, shadows: boolean, plain: boolean): void {
    this.mood = mood;
    this.sunRegion = undefined;
    this.scene.environment = plain ? null : this.environment;
    this.scene.environmentIntensity = mood.fill;
    this.fill.intensity = plain ? Math.PI * mood.fill : 0;
    this.sun.color.set(mood.sun.color);
    this.sun.intensity = mood.sun.intensity;
    this.sky.color.set(mood.sky.color);
    this.dome.color.set(mood.sky.color);
    this.sun.castShadow = this.sky.castShadow = shadows;
    this.own.clear();
    const lit = mood === NIGHT ? shown.filter((batch) => batch.entity.light) : [];
    this.sets = Object.entries(LAMP_TYPES).map(([type, { make, most }]) => {
      const batches = lit.filter((batch) => batch.entity.light?.type === type);
      const lamps = Array.from({ length: batches.length ? most : 0 }, () => make());
      for (const lamp of lamps) this.own.add(lamp, ...('target' in lamp ? [lamp.target] : []));
      return { lamps, batches, chosen: [] };
    });
    if (lit.length) this.addHalos(level, lit);
  }

  private addHalos(level: Level, batches: Batch[]): void {
    const [positions, colors]: number[][] = [[], []];
    for (const { first, count, entity } of batches) {
      const color = colorOf(entity.color).multiplyScalar(1.5);
      for (let at = 16 * first + 12; at < 16 * (first + count); at += 16) {
        positions.push(level.matrices[at], level.matrices[at + 1], level.matrices[at + 2]);
        colors.push(color.r, color.g, color.b);
      }
    }
    this.halos.geometry.dispose();
    this.halos.geometry = new BufferGeometry()
      .setAttribute('position', new Float32BufferAttribute(positions, 3))
      .setAttribute('color', new Float32BufferAttribute(colors, 3));
    this.halos.material.size = level.header.about.cell * 1.1;
    this.own.add(this.halos);
  }

  /** For a single picture. With `shaded`, the sun casts shadows within the region. */
  prepare(level: Level, focus: Vector3, region: Sphere, shaded: boolean): void {
    const needsMap = this.sun.castShadow && !this.sky.shadow.map;
    if (needsMap) aim(this.sky, TOWARDS_SUN, region, level.box);
    if (!this.sunRegion || (shaded && !this.sunRegion.equals(region))) aim(this.sun, TOWARDS_SUN, region, level.box);
    // A map that was drawn without all that casts into it must not be kept.
    this.sunRegion = shaded ? region.clone() : region.clone().makeEmpty();
    this.sun.shadow.intensity = shaded ? 1 : 0;
    this.sky.shadow.intensity = this.sky.intensity = 0;
    this.dome.intensity = 0.4 * this.mood.sky.intensity;
    for (const set of this.sets) {
      set.chosen = this.nearest(level, set, focus);
      this.light(level, set, 0, 1);
    }
  }

  preparePass(level: Level, region: Sphere, pass: number): void {
    aim(this.sky, partOfSky(pass), region, level.box);
    this.sky.shadow.intensity = 1;
    this.sky.intensity = this.mood.sky.intensity;
    this.dome.intensity = 0;
    for (const set of this.sets) {
      const stride = 2 ** Math.ceil(Math.log2(Math.max(1, set.chosen.length / Math.max(1, set.lamps.length))));
      this.light(level, set, pass % stride, stride);
    }
  }

  private nearest({ matrices }: Level, { lamps, batches }: LampSet, focus: Vector3): number[] {
    const wanted = lamps.length * PASSES;
    const found: [distance: number, index: number][] = [];
    const point = new Vector3();
    const away = (batch: Batch) => batch.box.distanceToPoint(focus);
    for (const batch of batches.sort((a, b) => away(a) - away(b))) {
      if (found.length >= wanted && away(batch) > found[wanted - 1][0]) break;
      for (let index = batch.first; index < batch.first + batch.count; index++) {
        found.push([point.fromArray(matrices, 16 * index + 12).distanceTo(focus), index]);
      }
      found.sort((a, b) => a[0] - b[0]).splice(wanted);
    }
    return found.map(([, index]) => index);
  }

  /** Lights every `stride`th chosen placement, that many times as brightly. */
  private light(level: Level, { lamps, chosen }: LampSet, first: number, stride: number): void {
    lamps.forEach((lamp, slot) => {
      const index = chosen[first + slot * stride];
      lamp.intensity = 0;
      if (index === undefined) return;
      const { entity, position, rotation } = level.placement(index);
      const { intensity, range, inner_cone: inner = 0, outer_cone: outer = 45 } = entity.light as Light;
      lamp.color.copy(colorOf(entity.color));
      lamp.intensity = intensity * stride;
      lamp.position.copy(position);
      if ('distance' in lamp) lamp.distance = range;
      if ('target' in lamp) lamp.target.position.set(0, 0, -1).applyQuaternion(rotation).add(position);
      if ('angle' in lamp) {
        lamp.angle = MathUtils.degToRad(outer);
        lamp.penumbra = 1 - inner / outer;
      }
    });
  }
}
