// Where a cook failed, and what became of each site of the rule that it failed by.
import { Vector3 } from 'three';
import type { FailureHeader, Triple } from './preview';

const PLACED_COLOR = '#3ddc84';
/** For sites that were tried, and for those that never got so far. None is near the colour of the placed. */
const TRIED_COLORS = ['#ff5c6c', '#ffb020', '#c084fc', '#ff7ac6', '#f5ee5c', '#ff8a5c'];
const UNTRIED_COLORS = ['#5aa9ff', '#c8cdd6', '#4fe3ff', '#7d7bd9', '#b59b7a', '#6f9c98'];

/** The sites that went one way. */
export interface Outcome {
  /** What ruled them out, or that they were placed. */
  cause: string;
  color: string;
  isTried: boolean;
  /** Of many, only a sample are candidates. */
  count: number;
  candidates: Candidate[];
}

export interface Candidate {
  /** It stays the same from cook to cook. */
  id: string;
  outcome: Outcome;
  address: string;
  entity: string;
  reason: string;
  position: Vector3;
  /** The corners of the space that it asked for, in the order of `cornersOf`. */
  box?: Vector3[];
}

export interface Failure {
  spot?: Vector3;
  rule?: string;
  outcomes: Outcome[];
}

/** Its positions are measured from the level's origin, as placements are. */
export function readFailure({ spot, candidates }: FailureHeader, origin: Triple): Failure {
  const local = (point: Triple) => new Vector3(...point).sub(new Vector3(...origin));
  let [tried, untried] = [0, 0];
  const nextColor = (isTried: boolean) =>
    isTried ? TRIED_COLORS[tried++ % TRIED_COLORS.length] : UNTRIED_COLORS[untried++ % UNTRIED_COLORS.length];
  const outcomes = (candidates?.outcomes ?? []).map(({ placed, tried: isTried, cause, count, sites }) => {
    const color = placed ? PLACED_COLOR : nextColor(isTried);
    const outcome: Outcome = { cause: placed ? 'placed' : cause, color, isTried, count, candidates: [] };
    outcome.candidates = sites.map(({ key, address, entity, reason, position, box }) => ({
      id: `${key} ${address}`,
      outcome,
      address,
      entity,
      reason: reason || 'it is placed',
      position: local(position),
      box: box?.map(local),
    }));
    return outcome;
  });
  return { spot: spot && local(spot), rule: candidates?.rule, outcomes };
}
