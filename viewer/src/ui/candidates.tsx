// The key to the markers of a failed rule's sites, and the reason of the one that was clicked.
import { Focus, X } from 'lucide-preact';
import type { Candidate, Failure, Outcome } from '../level/failure';
import * as state from '../state';
import { Button, CopyButton, Fact, formatCount } from './controls';

function OutcomeRow({ outcome: { cause, color, count, candidates } }: { outcome: Outcome }) {
  const toggle = () => {
    state.hiddenCauses.value = state.toggled(state.hiddenCauses.value, cause);
  };
  return (
    <button type="button" class="outcome" aria-pressed={!state.hiddenCauses.value.has(cause)} onClick={toggle}>
      <i style={{ background: color }} />
      <b>{formatCount(count)}</b>
      <span>
        {cause}
        {candidates.length < count && <small>{formatCount(candidates.length)} are marked</small>}
      </span>
    </button>
  );
}

export function Outcomes({ failure: { rule, outcomes } }: { failure: Failure }) {
  if (!rule) return null;
  return (
    <section class="outcomes" aria-label="Candidates">
      <h2>Sites of {rule}</h2>
      {outcomes.map((outcome) => (
        <OutcomeRow key={outcome.cause} outcome={outcome} />
      ))}
      <p>{outcomes.length ? 'Click a marker for its reason.' : 'The level has none.'}</p>
    </section>
  );
}

export function CandidateInspector({ candidate, onFrame }: { candidate: Candidate; onFrame: () => void }) {
  const { address, entity, reason } = candidate;
  const close = () => {
    state.selectedCandidateId.value = undefined;
  };
  return (
    <aside class="inspector" aria-label="Candidate">
      <header>
        <h1>{entity || state.cookFailure.value?.rule}</h1>
        <span class="badge">candidate</span>
        <Button icon={Focus} name="Frame" onClick={onFrame} />
        <Button icon={X} name="Close" hint="Esc" onClick={close} />
      </header>
      <section>
        <dl>
          <Fact name="Address">
            <code>{address}</code>
            <CopyButton what="address" text={address} />
          </Fact>
          <Fact name="Reason">{reason}</Fact>
        </dl>
      </section>
    </aside>
  );
}
