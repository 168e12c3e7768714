select order_date, sum(amount) as sales from {{ ref('fct_sales') }} group by order_date
