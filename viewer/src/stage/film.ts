// Where pictures are drawn and averaged, and the step that puts them on the canvas in front of the sky and the grid.
import {
  AdditiveBlending,
  type Camera,
  Color,
  HalfFloatType,
  Matrix4,
  NoBlending,
  ShaderMaterial,
  type Texture,
  Vector2,
  type WebGLRenderer,
  WebGLRenderTarget,
} from 'three';
import { FullScreenQuad } from 'three/addons/postprocessing/Pass.js';
import type { Mood } from './lighting';

const vertexShader = `varying vec2 spot; void main() { spot = uv; gl_Position = vec4(position.xy, 0.0, 1.0); }`;

const ADD = `
uniform sampler2D picture;
uniform float weight;
varying vec2 spot;
void main() { gl_FragColor = texture2D(picture, spot) * weight; }`;

const PRESENT = `
uniform sampler2D base, sum;
uniform float baseWeight;
uniform mat4 toWorld;
uniform vec3 zenith, horizon, ground;
uniform vec2 grid; // its height, and the side of a square
varying vec2 spot;

vec3 unproject(float depth) {
  vec4 point = toWorld * vec4(spot * 2.0 - 1.0, depth, 1.0);
  return point.xyz / point.w;
}

float lines(vec2 squares) {
  vec2 step = fwidth(squares), away = abs(fract(squares - 0.5) - 0.5) / step;
  return (1.0 - min(min(away.x, away.y), 1.0)) * (1.0 - smoothstep(0.02, 0.12, max(step.x, step.y)));
}

vec3 backdrop() {
  vec3 start = unproject(-1.0), way = normalize(unproject(0.9) - start);
  float along = (grid.x - start.y) / min(way.y, -1e-4);
  vec2 squares = (start.xz + way.xz * along) / grid.y;
  float ink = along > 0.0 ? max(0.6 * lines(squares), lines(squares / 10.0)) : 0.0;
  vec3 below = mix(ground * (1.0 + 0.3 * ink) * (1.15 - 0.6 * length(spot - 0.5)), horizon, exp(min(way.y, 0.0) * 22.0));
  return way.y < 0.0 ? below : mix(zenith, horizon, exp(-way.y * 4.0));
}

// Colours stay as the artist made them, until they near white.
vec3 rollOff(vec3 color) {
  float peak = max(max(color.r, color.g), max(color.b, 0.7)), eased = 1.0 - 0.09 / (peak - 0.4);
  return mix(vec3(eased), color * eased / peak, 1.0 / (1.0 + 0.2 * (peak - eased)));
}

void main() {
  vec4 color = texture2D(base, spot) * baseWeight;
  if (baseWeight < 1.0) color += texture2D(sum, spot);
  float cover = min(color.a, 1.0);
  vec3 lit = rollOff(color.rgb / max(cover, 0.25)) * max(cover, 0.25);
  gl_FragColor = linearToOutputTexel(vec4(lit + backdrop() * (1.0 - cover), 1.0));
}`;

export class Film {
  /** The picture on show, and one that is being drawn. */
  base: WebGLRenderTarget;
  spare: WebGLRenderTarget;
  private readonly sum = new WebGLRenderTarget(1, 1, { type: HalfFloatType, depthBuffer: false });
  private readonly adding = { picture: { value: null as Texture | null }, weight: { value: 0 } };
  private readonly showing = {
    base: { value: null as Texture | null },
    sum: { value: this.sum.texture },
    baseWeight: { value: 1 },
    toWorld: { value: new Matrix4() },
    zenith: { value: new Color() },
    horizon: { value: new Color() },
    ground: { value: new Color() },
    grid: { value: new Vector2() },
  };
  private readonly adder = new FullScreenQuad(
    new ShaderMaterial({
      uniforms: this.adding,
      vertexShader,
      fragmentShader: ADD,
      blending: AdditiveBlending,
      premultipliedAlpha: true,
      depthTest: false,
    }),
  );
  private readonly presenter = new FullScreenQuad(
    new ShaderMaterial({
      uniforms: this.showing,
      vertexShader,
      fragmentShader: PRESENT,
      blending: NoBlending,
      depthTest: false,
    }),
  );

  constructor(
    private readonly renderer: WebGLRenderer,
    samples: number,
  ) {
    this.base = new WebGLRenderTarget(1, 1, { type: HalfFloatType, samples });
    this.spare = this.base.clone();
  }

  /** Starts a new picture. */
  reset(camera: Camera, mood: Mood, groundHeight: number, square: number): void {
    const { x, y } = this.renderer.getDrawingBufferSize(new Vector2());
    for (const target of [this.base, this.spare, this.sum]) target.setSize(x, y);
    this.showing.baseWeight.value = 1;
    this.showing.toWorld.value.multiplyMatrices(camera.matrixWorld, camera.projectionMatrixInverse);
    this.showing.grid.value.set(groundHeight, square);
    for (const name of ['zenith', 'horizon', 'ground'] as const) this.showing[name].value.set(mood[name]);
  }

  clear(target: WebGLRenderTarget): void {
    this.renderer.setRenderTarget(target);
    this.renderer.clear();
  }

  swap(): void {
    [this.base, this.spare] = [this.spare, this.base];
  }

  /** Gives the spare picture a share of what is shown, at the expense of the base. */
  blendIn(share: number): void {
    if (this.showing.baseWeight.value === 1) this.clear(this.sum);
    this.showing.baseWeight.value -= share;
    this.adding.picture.value = this.spare.texture;
    this.adding.weight.value = share;
    this.renderer.setRenderTarget(this.sum);
    this.adder.render(this.renderer);
  }

  present(): void {
    this.showing.base.value = this.base.texture;
    this.renderer.setRenderTarget(null);
    this.presenter.render(this.renderer);
  }
}
