// The browser's half of scripts/render. The picture is the mean of several passes. Each shifts the camera by part of a
// pixel, moves the sun across its disc and lights the scene from another part of the sky, which gives antialiasing,
// soft shadows and ambient occlusion from plain shadow maps.
import * as THREE from 'three';
import { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { OutputPass } from 'three/addons/postprocessing/OutputPass.js';
import { FullScreenQuad } from 'three/addons/postprocessing/Pass.js';
import { UnrealBloomPass } from 'three/addons/postprocessing/UnrealBloomPass.js';

const { Box3, Color, Vector3 } = THREE;

const DAY = {
  zenith: '#6fa3e0', horizon: '#dde7f0', ground: '#c2c4c4', fill: 0.6,
  sun: ['#fff0d8', 3.2], sky: ['#cfe0ff', 1.6], fog: [2, 8], toneMapping: THREE.NeutralToneMapping,
};
const NIGHT = {
  zenith: '#0a1230', horizon: '#26365e', ground: '#50545e', fill: 2.2,
  sun: ['#9db8ff', 0.3], sky: ['#6f8fe0', 0.25], fog: [0.5, 3.5], toneMapping: THREE.ACESFilmicToneMapping,
};
const THREE_QUARTER_VIEW = new Vector3(0.6, 0.72, 0.85).normalize();
const TOWARDS_SUN = new Vector3(-0.55, 0.75, 0.5).normalize();
const SUN_RADIUS = 0.04;
// Each light costs shader uniforms and each shadow a texture unit, and WebGL has few of both.
const MOST_LIGHTS = 48;
const MOST_LIGHT_SHADOWS = 6;

// Roberts' R2 sequence: evenly spread points in the unit square, for any count.
const spread = (index) => [(0.5 + index * 0.7548776662) % 1, (0.5 + index * 0.569840291) % 1];

// Vogel's spiral on the unit disc.
function onDisc(index, count) {
  const radius = Math.sqrt((index + 0.5) / count);
  return [radius * Math.cos(index * 2.39996323), radius * Math.sin(index * 2.39996323)];
}

function cornersOf({ min, max }) {
  return [0, 1, 2, 3, 4, 5, 6, 7].map((i) => new Vector3((i & 1 ? max : min).x, (i & 2 ? max : min).y, (i & 4 ? max : min).z));
}

// The corners of each mesh's box, which hug a level more closely than its one box does.
function outlineOf(level) {
  const corners = [];
  level.traverse((object) => {
    if (!object.geometry) return;
    const box = (object.isInstancedMesh ? object : object.geometry).boundingBox;
    for (const corner of cornersOf(box)) corners.push(corner.applyMatrix4(object.matrixWorld));
  });
  return corners;
}

function planCamera(bounds, target, aspect) {
  const reach = new Vector3();
  for (const corner of cornersOf(bounds)) reach.max(new Vector3(...corner.sub(target).toArray().map(Math.abs)));
  const half = 1.04 * Math.max(reach.z, reach.x / aspect);
  const camera = new THREE.OrthographicCamera(-half * aspect, half * aspect, half, -half, 0, 2 * (reach.y + half));
  camera.position.copy(target).y += reach.y + half;
  camera.up.set(0, 0, -1);
  camera.lookAt(target);
  return camera;
}

// Backs away until the level just fits. Perspective leaves it off centre, so a free camera also slides sideways.
function frame(camera, outline, target, isFree) {
  const slope = Math.tan(THREE.MathUtils.degToRad(camera.fov / 2)) / 1.1;
  camera.position.copy(target).add(THREE_QUARTER_VIEW);
  camera.lookAt(target);
  const inverse = camera.quaternion.clone().invert();
  const corners = outline.map((corner) => corner.sub(target).applyQuaternion(inverse));
  const fit = (axis, axisSlope) => {
    const [low, high] = [-1, 1].map((sign) =>
      corners.reduce((most, corner) => Math.max(most, sign * corner[axis] + corner.z * axisSlope), -Infinity),
    );
    return isFree ? [(high - low) / 2, (high + low) / 2 / axisSlope] : [0, Math.max(low, high) / axisSlope];
  };
  const [[x, forWidth], [y, forHeight]] = [fit('x', slope * camera.aspect), fit('y', slope)];
  camera.position.set(x, y, Math.max(forWidth, forHeight)).applyQuaternion(camera.quaternion).add(target);
}

function createCamera(options, level, bounds, target) {
  const aspect = options.size[0] / options.size[1];
  if (options.top) return planCamera(bounds, target, aspect);
  const camera = new THREE.PerspectiveCamera(options.fov ?? (options.eye ? 55 : 30), aspect);
  if (options.eye) {
    camera.position.fromArray(options.eye);
    camera.lookAt(target);
  } else {
    frame(camera, outlineOf(level), target, !options.target);
  }
  const distance = camera.position.distanceTo(target);
  camera.near = Math.max(distance / 200, bounds.distanceToPoint(camera.position) / 4);
  camera.far = 8 * (distance + bounds.getSize(new Vector3()).length());
  camera.updateProjectionMatrix();
  return camera;
}

function skyTexture(look, below) {
  const [width, height] = [128, 64];
  const texels = new Uint16Array(width * height * 4);
  for (let row = 0; row < height; row++) {
    const rise = Math.sin(((row + 0.5) / height - 0.5) * Math.PI);
    const color = new Color(look.horizon).lerp(rise < 0 ? below : new Color(look.zenith), 1 - (1 - Math.abs(rise)) ** 4);
    const texel = [...color.toArray(), 1].map(THREE.DataUtils.toHalfFloat);
    for (let column = 0; column < width; column++) texels.set(texel, (row * width + column) * 4);
  }
  const texture = new THREE.DataTexture(texels, width, height, THREE.RGBAFormat, THREE.HalfFloatType);
  return Object.assign(texture, {
    mapping: THREE.EquirectangularReflectionMapping, magFilter: THREE.LinearFilter, minFilter: THREE.LinearFilter, needsUpdate: true,
  });
}

function addSurroundings(scene, look, bounds, camera) {
  const span = bounds.getSize(new Vector3()).length();
  const horizon = new Color(look.horizon);
  scene.background = skyTexture(look, horizon);
  scene.environment = skyTexture({ horizon, zenith: horizon.clone().lerp(new Color(look.zenith), 0.4) },
    horizon.clone().multiply(new Color(look.ground)));
  scene.environmentIntensity = look.fill;
  if (camera.isPerspectiveCamera) {
    const start = bounds.distanceToPoint(camera.position);
    scene.fog = new THREE.Fog(horizon, ...look.fog.map((share) => start + share * span * 0.5));
  }
  const size = 16 * span + 2 * camera.position.distanceTo(bounds.min);
  const ground = new THREE.Mesh(
    new THREE.PlaneGeometry(size, size, 32, 32).rotateX(-Math.PI / 2),
    new THREE.MeshLambertMaterial({ color: look.ground }),
  );
  bounds.getCenter(ground.position).y = bounds.min.y - span / 5000;
  ground.receiveShadow = true;
  scene.add(ground);
}

// Returns a function that points the light. Its shadow map covers `region`, and anything in `bounds` may cast into it.
function addDistantLight(scene, [color, intensity], mapSize, region, bounds) {
  const light = new THREE.DirectionalLight(color, intensity);
  const { center, radius } = region.getBoundingSphere(new THREE.Sphere());
  const depth = radius + bounds.getSize(new Vector3()).length();
  light.castShadow = true;
  light.shadow.mapSize.setScalar(mapSize);
  light.shadow.normalBias = (3 * radius) / mapSize;
  light.shadow.bias = -radius / mapSize / depth;
  Object.assign(light.shadow.camera, { left: -radius, right: radius, top: radius, bottom: -radius, near: 0, far: 2 * depth });
  light.target.position.copy(center);
  scene.add(light, light.target);
  return (direction) => light.position.copy(center).addScaledVector(direction.normalize(), depth);
}

function chooseLights(level, focus) {
  const lights = [];
  level.traverse((object) => object.isLight && lights.push(object));
  const distances = new Map(
    lights.map((light) => [light, light.isDirectionalLight ? 0 : light.getWorldPosition(new Vector3()).distanceTo(focus)]),
  );
  lights.sort((a, b) => distances.get(a) - distances.get(b));
  // A hidden light would hide its children, so it goes to a layer that the camera does not see.
  for (const light of lights.splice(MOST_LIGHTS)) light.layers.disableAll();
  for (const light of lights.filter((each) => each.userData.shadows && !each.isDirectionalLight).slice(0, MOST_LIGHT_SHADOWS)) {
    light.castShadow = true;
    Object.assign(light.shadow, { autoUpdate: false, needsUpdate: true, normalBias: 0.03, radius: 3 });
  }
}

function prepareMeshes(level) {
  level.traverse((object) => {
    if (!object.isMesh) return;
    object.receiveShadow = true;
    object.castShadow = object.material.opacity > 0.9;
    // Kit floors and panels often have one side only, and must still stop light.
    object.material.shadowSide = THREE.DoubleSide;
  });
}

function accumulate(renderer, scene, camera, options, prepare) {
  const [width, height] = options.size;
  const pass = new THREE.WebGLRenderTarget(width, height, { type: THREE.HalfFloatType });
  const mean = new THREE.WebGLRenderTarget(width, height, { type: THREE.HalfFloatType, depthBuffer: false });
  const blend = new FullScreenQuad(
    new THREE.MeshBasicMaterial({ map: pass.texture, transparent: true, depthTest: false, toneMapped: false }),
  );
  renderer.autoClear = false;
  for (let sample = 0; sample < options.samples; sample++) {
    const [x, y] = spread(sample);
    camera.setViewOffset(width, height, x - 0.5, y - 0.5, width, height);
    prepare(sample);
    renderer.setRenderTarget(pass);
    renderer.clear();
    renderer.render(scene, camera);
    blend.material.opacity = 1 / (sample + 1);
    renderer.setRenderTarget(mean);
    blend.render(renderer);
  }
  return mean;
}

// Returns a PNG.
export async function render(options) {
  const look = options.night ? NIGHT : DAY;
  const level = (await new GLTFLoader().setMeshoptDecoder(MeshoptDecoder).loadAsync(options.url)).scene;
  const bounds = new Box3().setFromObject(level);
  if (bounds.isEmpty()) throw new Error('the level has nothing to see');
  const target = options.target ? new Vector3(...options.target) : bounds.getCenter(new Vector3());
  const camera = createCamera(options, level, bounds, target);
  const scene = new THREE.Scene().add(level);
  prepareMeshes(level);
  addSurroundings(scene, look, bounds, camera);

  // A close view of a large level spends its shadow maps and lights on what is near.
  const focus = options.eye ? camera.position.clone().lerp(target, 0.5) : target;
  const region = bounds.clone();
  if (options.eye) {
    const near = new Box3(focus.clone(), focus.clone()).expandByScalar(4 * camera.position.distanceTo(target));
    if (near.intersectsBox(region)) region.intersect(near);
  }
  chooseLights(level, focus);
  const pointSun = addDistantLight(scene, look.sun, 2048, region, bounds);
  const pointSky = addDistantLight(scene, look.sky, 1024, region, bounds);

  const renderer = new THREE.WebGLRenderer({ preserveDrawingBuffer: true });
  renderer.setSize(...options.size);
  renderer.shadowMap.enabled = true;
  renderer.toneMapping = look.toneMapping;
  renderer.toneMappingExposure = options.exposure;
  const mean = accumulate(renderer, scene, camera, options, (sample) => {
    const [x, z] = onDisc(sample, options.samples);
    pointSun(new Vector3(x, 0, z).multiplyScalar(SUN_RADIUS).add(TOWARDS_SUN));
    pointSky(new Vector3(x, Math.sqrt(1 - x * x - z * z), z));
  });
  if (options.night) new UnrealBloomPass(new THREE.Vector2(...options.size), 0.15, 0.4, 0.9).render(renderer, null, mean);
  Object.assign(new OutputPass(), { renderToScreen: true }).render(renderer, null, mean);
  if (renderer.getContext().isContextLost()) throw new Error('WebGL ran out of memory; lower --size');
  return new Promise((resolve) => renderer.domElement.toBlob(resolve, 'image/png'));
}
