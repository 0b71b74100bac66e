// The left panel: params, overlays, and what is shown.
import {
  Diamond,
  Eye,
  EyeOff,
  Gauge,
  GitFork,
  Hash,
  KeyRound,
  LandPlot,
  type LucideIcon,
  PanelTop,
  Route,
  Workflow,
} from 'lucide-preact';
import { MISSING_COLOR, WAY_COLOR } from '../kit/board';
import type { Layout } from '../level/layout';
import type { Level } from '../level/level';
import { areaColors, type Overlay, TOPOLOGY_COLORS, WAY_COLORS } from '../stage/overlays';
import { AXIS_COLORS } from '../stage/pen';
import * as state from '../state';
import { Outcomes } from './candidates';
import { ColorBy } from './color-by';
import { Button, bound, formatCount, Legend, Section, Switch } from './controls';
import { Params } from './params';

function Overlays({ layout }: { layout: Layout }) {
  const on = state.overlays.value;
  const ways = Object.entries(WAY_COLORS).filter(([kind]) => layout.ways.some((way) => way.kind === kind));
  const row = (overlay: Overlay, name: string, icon: LucideIcon) => (
    <Switch
      {...{ name, icon }}
      checked={on.has(overlay)}
      onToggle={() => {
        state.overlays.value = state.toggled(on, overlay);
      }}
    />
  );
  return (
    <Section title="Overlays">
      {row('topology', 'Topology', GitFork)}
      {on.has('topology') && <Legend colors={Object.entries(TOPOLOGY_COLORS)} />}
      {layout.zones.length + layout.rooms.length > 0 && row('zones', 'Zones and rooms', LandPlot)}
      {on.has('zones') && <Legend colors={areaColors(layout)} />}
      {layout.header.nodes.length > 0 && row('flow', 'Flow graph', Workflow)}
      {on.has('flow') && <Legend colors={ways} />}
      {row('addresses', 'Addresses', Hash)}
      {row('route', 'Route', Route)}
      {on.has('route') && layout.route.length > 0 && (
        <p class="legend">
          {formatCount(layout.route.length - 1)} steps
          {layout.header.backtracking > 0 && `, and ${formatCount(layout.header.backtracking)} more for keys`}
        </p>
      )}
      {layout.header.locks.length > 0 && row('locks', 'Keys and doors', KeyRound)}
    </Section>
  );
}

function Tiers({ count }: { count: number }) {
  const hidden = state.hiddenTiers.value;
  return (
    <div class="tiers">
      <span class="name">Tiers</span>
      {[...Array(count).keys()].map((tier) => (
        <button
          key={tier}
          type="button"
          aria-label={`Tier ${tier}`}
          aria-pressed={!hidden.has(tier)}
          onClick={() => {
            state.hiddenTiers.value = state.toggled(hidden, tier);
          }}
        >
          {tier}
        </button>
      ))}
    </div>
  );
}

function Rules({ rules }: { rules: Map<string, number> }) {
  const hidden = state.hiddenRules.value;
  const hide = (names: Iterable<string>) => {
    state.hiddenRules.value = new Set(names);
  };
  const showAll = hidden.size > 0 && <Button icon={Eye} name="Show all rules" onClick={() => hide([])} />;
  return (
    <Section title="Rules" action={showAll}>
      {[...rules].map(([rule, count]) => (
        <button
          key={rule}
          type="button"
          class="row"
          title="Show or hide; with Alt, show this alone"
          aria-pressed={!hidden.has(rule)}
          onClick={({ altKey }) =>
            hide(altKey ? state.toggled(new Set(rules.keys()), rule) : state.toggled(hidden, rule))
          }
        >
          {hidden.has(rule) ? <EyeOff size={15} /> : <Eye size={15} />}
          <span class="name">{rule}</span>
          <span class="count">{formatCount(count)}</span>
        </button>
      ))}
      {!rules.size && <p>No rule places anything.</p>}
    </Section>
  );
}

function BoardNotes() {
  const board = state.board.value;
  return (
    <Section title="Test board">
      <p>Each tile lies in every turn, so that open sides meet. Its road or corridor should follow the lines.</p>
      <p>Each wall and door stands round a square, and its front should face outwards.</p>
      <Legend
        colors={[
          ['open sides', WAY_COLOR],
          ['front', AXIS_COLORS.Z],
          ['no such piece', MISSING_COLOR],
        ]}
      />
      {board && board.missing.length > 0 && <p class="warning">Missing shapes: {board.missing.join(', ')}</p>}
      {board?.level.count === 0 && <p class="warning">This kit has no walls, doors or pieces with “open” sides.</p>}
    </Section>
  );
}

export function Sidebar({ level }: { level: Level }) {
  const { layout, batches } = level;
  if (state.tab.value === 'board') {
    return (
      <aside class="sidebar">
        <BoardNotes />
      </aside>
    );
  }
  return (
    <aside class="sidebar">
      {state.cookFailure.value && <Outcomes failure={state.cookFailure.value} />}
      {state.isLive && <Params values={level.header.about.params} />}
      <ColorBy level={level} />
      {layout && <Overlays layout={layout} />}
      <Section title="Show">
        {batches.some((batch) => batch.isCeiling) && (
          <Switch name="Ceilings" icon={PanelTop} {...bound(state.showsCeilings())} />
        )}
        {batches.some((batch) => batch.look.isMarker) && (
          <Switch name="Light and marker icons" icon={Diamond} {...bound(state.showsMarkers)} />
        )}
        <Switch name="Draft quality" icon={Gauge} {...bound(state.isDraft)} />
        {layout && layout.tiers > 1 && <Tiers count={layout.tiers} />}
      </Section>
      <Rules rules={level.rules} />
    </aside>
  );
}
