# Written by 'frontdesk learn', and added to the specialists' own routes.
# You may edit it: the next 'learn' keeps your routes, but not your comments.
routes:
- name: hr
  examples:
  - who keeps the zorblat
