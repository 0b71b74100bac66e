// The notice, with any offer that it makes.
import { X } from 'lucide-preact';
import { dismiss, notice, type Offer } from '../notice';
import { Button } from './controls';

export function OfferButton({ offer: { icon, name, accept } }: { offer: Offer }) {
  const onClick = () => {
    dismiss();
    accept();
  };
  return (
    <span class="offer">
      <Button {...{ icon, name, onClick }} labelled />
    </span>
  );
}

export function NoticeBar() {
  if (!notice.value) return null;
  const { text, isError, offer } = notice.value;
  return (
    <div class={isError ? 'notice error' : 'notice'} role="status">
      <p>{text}</p>
      {offer && <OfferButton offer={offer} />}
      {offer && <Button icon={X} name="Dismiss" onClick={() => dismiss()} />}
    </div>
  );
}
