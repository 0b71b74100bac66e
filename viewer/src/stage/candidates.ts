// The markers of a failed rule's sites. They are drawn in front of everything, as most are inside what ruled them out.
import type { Camera, Vector3 } from 'three';
import type { Candidate } from '../level/failure';
import { type Pen, projector } from './pen';

const TRIED_RADIUS = 6;
const UNTRIED_RADIUS = 4;
const REACH_PIXELS = 9;
const SPOT_COLOR = '#ff5c6c';

/** `candidates` has those that got farthest first, and they come out on top. */
export function drawCandidates(pen: Pen, candidates: Candidate[], selected?: Candidate, spot?: Vector3): void {
  // Thousands of full markers would hide the level.
  const scale = candidates.length > 600 ? 0.6 : 1;
  for (const { position, outcome } of candidates.toReversed())
    pen.dot(position, outcome.color, scale * (outcome.isTried ? TRIED_RADIUS : UNTRIED_RADIUS));
  if (spot) {
    pen.dot(spot, 'white', 2.5);
    pen.label(spot, 'Fails here', { background: SPOT_COLOR, below: -20 });
  }
  if (!selected) return;
  pen.dot(selected.position, 'white', TRIED_RADIUS + 4);
  pen.dot(selected.position, selected.outcome.color, TRIED_RADIUS);
}

/** The marker that is nearest to a click on the picture, if any is within reach. */
export function candidateAt(
  candidates: Candidate[],
  camera: Camera,
  picture: HTMLElement,
  { offsetX, offsetY }: MouseEvent,
): Candidate | undefined {
  const project = projector(camera, picture.clientWidth, picture.clientHeight);
  let [nearest, reach]: [Candidate | undefined, number] = [undefined, REACH_PIXELS];
  for (const candidate of candidates) {
    const spot = project(candidate.position);
    const distance = spot ? Math.hypot(spot[0] - offsetX, spot[1] - offsetY) : Infinity;
    if (distance < reach) [nearest, reach] = [candidate, distance];
  }
  return nearest;
}
