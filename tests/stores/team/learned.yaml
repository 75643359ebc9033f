# Written by 'frontdesk learn', and added to the specialists' own routes.
# You may edit it: the next 'learn' keeps your routes, but not your comments.
routes:
- name: garden
  model_labelled:
  - who keeps the spare zorblat key
