import { useQuery } from "@tanstack/react-query";
import { useCombobox } from "downshift";
import { useState } from "react";
import { Badge } from "../design/surfaces";
import type { Found, FoundKind } from "../engine/contract";
import { answers, question } from "../engine/hooks";
import { tellFailure } from "./jobs";

interface FinderProps {
  label: string;
  run: string | null;
  kinds: FoundKind[];
  onChoose: (found: Found) => void;
  onEscape?: () => void;
}

/** A search box that offers genes, terms or runs as the user types. */
export function Finder({ label, run, kinds, onChoose, onEscape }: FinderProps) {
  const [text, setText] = useState("");
  const asked = question("find", text ? { text, run, kinds } : null);
  const search = useQuery(asked);
  const items = search.data ?? [];
  function choose(found?: Found | null) {
    if (!found) return;
    setText("");
    onChoose(found);
  }
  const box = useCombobox({
    items,
    inputValue: text,
    selectedItem: null,
    defaultHighlightedIndex: 0,
    itemToString: () => "",
    onSelectedItemChange: ({ selectedItem, type }) => {
      if (type !== useCombobox.stateChangeTypes.InputBlur) choose(selectedItem);
    },
  });
  const input = box.getInputProps({
    "aria-label": label,
    "aria-labelledby": undefined,
    onChange: (event) => setText(event.currentTarget.value),
    onKeyDown: (event) => {
      if (event.key === "Escape") onEscape?.();
      // A quick Enter means the best match for all that was typed, which has yet to come.
      if (event.key === "Enter" && text && search.isPending) {
        answers.query(asked).then(([best]) => choose(best), tellFailure);
      }
    },
  });
  const nothing = text.trim() !== "" && !search.isFetching && items.length === 0;
  return (
    <div className="picker">
      <input className="input" placeholder={label} spellCheck={false} {...input} />
      <ul {...box.getMenuProps({ "aria-label": label, "aria-labelledby": undefined })}>
        {box.isOpen &&
          items.map((item, index) => (
            <li key={item.kind + item.id} className="row" {...box.getItemProps({ item, index })}>
              {kinds.length > 1 && <Badge>{item.kind}</Badge>}
              <span className="clipped grow">{item.title}</span>
              <span className="clipped small muted">{item.title === item.id ? "" : item.id}</span>
            </li>
          ))}
        {box.isOpen && nothing && (
          <li role="option" aria-disabled className="muted">
            Nothing by that name. Try fewer words, or an id.
          </li>
        )}
      </ul>
    </div>
  );
}
