import type { MenuItem } from '../../ui/Menu';
import { ACTIONS, isAvailable, perform, type Action } from './actions';

export function menuItems(menu: Action['menu']): MenuItem[] {
  return ACTIONS.filter((action) => action.menu === menu).map((action) => ({
    label: action.label,
    icon: action.icon,
    shortcut: action.shortcut,
    disabled: !isAvailable(action),
    onSelect: () => void perform(action),
  }));
}
